import { unique, uniqueBy } from '../model/collections';
import type { Flow } from '../model/flow';
import type { Row } from '../model/matrix';
import type { Ports } from '../model/ports';
import { describeTraffic } from '../model/traffic';
import { diagramOf } from './diagram';
import { csvLine, markdownTable, markdownText, plainTable } from './tables';
import { oneLine } from '../model/plain-text';

/** Some or all of a table. */
export interface PortList {
  readonly title: string;
  readonly roles: readonly string[];
  readonly rows: readonly Row<Ports>[];
  /** The same, pair by pair. */
  readonly flows: readonly Flow[];
}

const HEADS = ['From', 'To', 'Ports', 'Purpose', 'See'];
const COLUMNS = ['source', 'destination', 'protocol', 'fromPort', 'toPort', 'purpose', 'citation', 'erratum'] as const;

export const PORT_FORMATS: Record<string, (list: PortList) => string> = {
  table(list) {
    const { cells, notes } = tabulate(list);
    return [oneLine(list.title), plainTable(HEADS, cells), notes.map(oneLine).join('\n')].join('\n\n');
  },
  markdown(list) {
    const { cells, notes } = tabulate(list);
    const table = markdownTable(
      HEADS,
      cells.map((row) => row.map(markdownText)),
    );
    return [`# ${markdownText(list.title)}`, table, notes.map((note) => `- ${markdownText(note)}`).join('\n')].join(
      '\n\n',
    );
  },
  csv: ({ flows }) => [COLUMNS, ...flows.map((flow) => COLUMNS.map((column) => flow[column]))].map(csvLine).join('\n'),
  json({ title, flows }) {
    const fieldsOf = (flow: Flow): object => Object.fromEntries(COLUMNS.map((column) => [column, flow[column]]));
    return JSON.stringify({ title, flows: flows.map(fieldsOf) }, undefined, 2);
  },
  mermaid: ({ roles, rows }) => diagramOf(roles, rows),
};

/** Sources (S) and errata (E) are numbered below the table. */
function tabulate({ rows }: PortList): { cells: string[][]; notes: string[] } {
  const sourceOf = ({ citation: { title, url } }: Row): string => (url ? `${title}: ${url}` : title);
  const erratumOf = ({ erratum }: Row): string[] => (erratum ? [`${erratum.note} See ${erratum.evidence}`] : []);
  const marks = (letter: string, texts: string[]): [string, string][] =>
    unique(texts).map((text, at) => [text, `${letter}${at + 1}`]);
  const notes = new Map([...marks('S', rows.map(sourceOf)), ...marks('E', rows.flatMap(erratumOf))]);
  const cells = rows.map((row) => [
    row.from.join(', '),
    row.nodeLocal ? 'itself' : row.to.join(', '),
    row.ports.map(({ _traffic }) => describeTraffic(_traffic)).join(', '),
    row.purpose,
    [sourceOf(row), ...erratumOf(row)].map((text) => notes.get(text)).join(', '),
  ]);
  return {
    cells: uniqueBy(cells, String),
    notes: [...notes].map(([text, mark]) => `${mark}: ${text}`),
  };
}
