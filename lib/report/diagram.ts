import { groupBy, unique } from '../model/collections';
import type { Row } from '../model/matrix';
import type { Ports } from '../model/ports';
import { listTraffic } from '../model/traffic';

/** A Mermaid flowchart. Roles that a row names together share a box, which spares an arrow for each pair. */
export function diagramOf(roles: readonly string[], rows: readonly Row<Ports>[]): string {
  const boxesOf = (parties: readonly string[]): string[] => {
    const together = roles.filter((role) => parties.includes(role)).join(', ');
    return [...(together === '' ? [] : [together]), ...parties.filter((party) => !roles.includes(party))];
  };
  const arrows = rows.flatMap(({ from, to, ports }) =>
    boxesOf(from).flatMap((source) => boxesOf(to).map((destination) => ({ source, destination, ports }))),
  );
  const boxes = unique(arrows.flatMap(({ source, destination }) => [source, destination]));
  const isRole = (box: string): boolean => roles.includes(box.split(', ')[0]);
  // A name such as `end` would be a keyword as an ID. As a label, a name needs no escaping.
  const idOf = (box: string): string => `n${boxes.indexOf(box)}`;

  const byEnds = groupBy(arrows, ({ source, destination }) => `${source}>${destination}`);
  return [
    'flowchart LR',
    ...boxes.map((box) => `  ${idOf(box)}${isRole(box) ? `["${box}"]` : `(["${box}"])`}`),
    ...[...byEnds.values()].map((same) => {
      const label = listTraffic(same.flatMap(({ ports }) => ports.map((each) => each._traffic)));
      return `  ${idOf(same[0].source)} -->|"${label.replace(/, /g, '<br>')}"| ${idOf(same[0].destination)}`;
    }),
  ].join('\n');
}
