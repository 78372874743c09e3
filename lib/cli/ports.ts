import { readInteger } from '../firewall/values';
import { groupBy, unique } from '../model/collections';
import type { ChosenTable } from '../model/table';
import { covers, describeTraffic, HIGHEST_PORT, type Traffic, trafficOf } from '../model/traffic';
import { PORT_FORMATS } from '../report/port-list';
import { oneLine } from '../model/plain-text';
import { Arguments, choose, type Outcome } from './arguments';
import { A_PLATFORM, chooseTable, readSubject, warningsOf } from './table';

type Test = (traffic: Traffic) => boolean;

export function ports(words: readonly string[]): Outcome {
  const args = new Arguments('ports', words, ['port', 'format', 'set']);
  const format = choose('--format', args.optional('format'), PORT_FORMATS);
  const table = chooseTable(readSubject(args.subject(A_PLATFORM)), args.settings('set'));
  const port = args.optional('port');
  const isAsked = port === undefined ? (): boolean => true : testFor(port);

  const rows = table.rows
    .map((row) => ({ ...row, ports: row.ports.filter(({ _traffic }) => isAsked(_traffic)) }))
    .filter((row) => row.ports.length > 0);
  const list = { title: table.title, roles: table.platform.roles, rows, flows: table.flows.filter(isAsked) };
  const none = rows.length > 0 ? [] : [`No flow of ${table.title} uses port ${port} under these options.`];
  const notes = port === undefined ? [] : [...none, ...withOtherOptions(table, isAsked)];
  if (format !== PORT_FORMATS.table) return { output: format(list), warnings: [...warningsOf(table), ...notes] };
  const parts = [rows.length > 0 ? format(list) : '', notes.join('\n')];
  return { output: parts.filter(Boolean).join('\n\n'), warnings: warningsOf(table) };
}

function testFor(text: string): Test {
  const [, digits = text, protocol] = /^\s*(\d+)(?:\/(tcp|udp))?\s*$/i.exec(text) ?? [];
  const port = readInteger('--port', /^\d+$/.test(digits) ? Number(digits) : text, 0, HIGHEST_PORT);
  const asked = (protocol ? [protocol] : ['tcp', 'udp']).map((each) => trafficOf(each, port, port));
  return (traffic) => asked.some((each) => covers(traffic, each));
}

function withOtherOptions({ flows: open, idleFlows }: ChosenTable, isAsked: Test): string[] {
  const further = idleFlows.filter(
    (flow) =>
      isAsked(flow) &&
      !open.some((each) => each.source === flow.source && each.destination === flow.destination && covers(each, flow)),
  );
  const lineOf = (flow: ChosenTable['idleFlows'][number]): string =>
    `With ${flow.needs}: ${describeTraffic(flow)}, ${oneLine(flow.purpose)}`;
  return [...groupBy(further, lineOf)].map(
    ([line, flows]) => `${line} (to ${unique(flows.map(({ destination }) => destination)).join(', ')})`,
  );
}
