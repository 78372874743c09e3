// What `ports` lists for one cluster.
import { type Cluster, isKnown, type Party, type PartyRange } from '../model/cluster';
import { groupBy, unique } from '../model/collections';
import { variableIn } from '../model/firewall';
import type { Flow } from '../model/flow';
import { withCompanions, type WritableGroup } from '../model/host-set';
import type { Row } from '../model/matrix';
import { oneLine } from '../model/plain-text';
import type { Ports } from '../model/ports';
import type { DisabledFlow } from '../model/table';
import { covers, describeTraffic, type Traffic } from '../model/traffic';
import { describeOptions } from './advice';

export type PortRow = Omit<Row, 'ports'> & { readonly traffics: readonly Traffic[] };

export interface PortList {
  readonly title: string;
  readonly roles: readonly string[];
  readonly rows: readonly PortRow[];
  /** The same, with one flow for each source, destination and port range. */
  readonly flows: readonly Flow[];
  /** For an entry of a firewall file: its name, and where each party is. */
  readonly cluster?: string;
  readonly addresses?: ReadonlyMap<string, readonly string[]>;
}

export type TrafficTest = (traffic: Traffic) => boolean;

/** An end of an extra flow is shown by its addresses, if it has no more than this many. */
const MOST_IN_A_CELL = 2;

/** Flags give the whole table. A firewall file gives the flows between the parties that it fills, and its own. */
export function portListOf(cluster: Cluster, isAsked: TrafficTest): PortList {
  const { table, path } = cluster;
  const asked = (rows: readonly PortRow[]): PortRow[] =>
    rows
      .map((row) => ({ ...row, traffics: row.traffics.filter(isAsked) }))
      .filter(({ traffics }) => traffics.length > 0);
  const { roles } = table.platform;
  if (cluster.notation === 'flags')
    return { title: table.title, roles, rows: asked(table.rows.map(portRowOf)), flows: table.flows.filter(isAsked) };

  const addresses = new Map(cluster.parties.map((party) => [party.name, addressesOf(party)]));
  const rows = asked([...rowsInUse(cluster), ...extraRowsOf(cluster, addresses)]);
  return {
    title: `${path}: ${table.title}`,
    roles,
    rows,
    flows: cluster.flows.filter(isAsked),
    cluster: path,
    addresses,
  };
}

export function portRowOf(row: Row<Ports>): PortRow {
  return { ...row, traffics: row.ports.map(({ _traffic }) => _traffic) };
}

/** One line for each thing that other option values would add. */
export function describeDisabledFlows(cluster: Cluster, isAsked: TrafficTest): string[] {
  const { table, notation, path } = cluster;
  const isOpenAlready = (flow: DisabledFlow): boolean =>
    table.flows.some(
      (each) => each.source === flow.source && each.destination === flow.destination && covers(each, flow),
    );
  const lineOf = (flow: DisabledFlow): string =>
    `With ${describeOptions(cluster, flow.needs)}${notation === 'flags' ? '' : ` in ${path}`}: ${describeTraffic(flow)}, ${flow.purpose}`;
  const further = table.disabledFlows().filter((flow) => isAsked(flow) && !isOpenAlready(flow));
  return [...groupBy(further, lineOf)].map(([line, flows]) =>
    oneLine(`${line} (to ${unique(flows.map(({ destination }) => destination)).join(', ')})`),
  );
}

function rowsInUse({ table, flows }: Cluster): PortRow[] {
  const pairs = new Set(
    flows.filter(({ extraFlow }) => !extraFlow).map(({ source, destination }) => `${source} ${destination}`),
  );
  return table.rows.map(portRowOf).flatMap((row) => {
    const reachedBy = (source: string): string[] =>
      row.to.filter((destination) => pairs.has(`${source} ${destination}`));
    return [...groupBy(row.from, (source) => reachedBy(source).join()).values()]
      .map((from) => ({ ...row, from, to: reachedBy(from[0]) }))
      .filter(({ to }) => to.length > 0);
  });
}

function extraRowsOf({ extraFlows }: Cluster, addresses: ReadonlyMap<string, readonly string[]>): PortRow[] {
  return extraFlows
    .filter(({ sources, destinations }) => sources.length > 0 && destinations.length > 0)
    .map(({ name, sources, destinations, traffics, purpose, citation }) => {
      const shown = (end: string): readonly string[] => {
        const own = addresses.get(end) ?? [];
        return end.startsWith(`${name}.`) && own.length <= MOST_IN_A_CELL ? own : [end];
      };
      return {
        from: sources.flatMap(shown),
        to: destinations.flatMap(shown),
        traffics,
        purpose,
        citation: { title: citation },
      };
    });
}

function addressesOf({ groups, createdGroup, peerGroups, prefixLists, subnets, ranges, sameAs }: Party): string[] {
  const shown = (text: string): string => (variableIn(text) === undefined ? text : `$${variableIn(text)}`);
  const rangeText = (range: PartyRange): string => (isKnown(range) ? range.text : shown(range.text));
  const groupText = (group: WritableGroup): string => {
    const { path = '' } = group;
    return path === createdGroup?.path || sameAs.includes(path)
      ? `group of ${path}`
      : `group ${withCompanions(group).map(shown).join(' and ')}`;
  };
  return unique([
    ...groups.map(groupText),
    ...peerGroups.map(({ id }) => `group ${shown(id())}`),
    ...prefixLists.map(({ id }) => `prefix list ${shown(id)}`),
    ...subnets.map(({ id, ranges: own }) => ['subnet', shown(id), ...own.map(rangeText)].join(' ')),
    ...ranges.map(rangeText),
  ]);
}
