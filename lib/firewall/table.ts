import type { Notation } from '../model/cluster';
import { type Edition, type OptionValue, type OutsideParty, type Platform, type Row, titleOf } from '../model/matrix';
import type { Ports } from '../model/ports';
import { type ChosenTable, type DisabledFlow, ownRolesOf } from '../model/table';
import type { Warning } from '../model/warnings';
import type { ChosenEditions } from './edition';
import { type Inputs, optionsIn } from './inputs';
import { type ChosenRows, chooseRows } from './options';
import { flowsOfEditions } from './vendor-flows';

/** Picks the rows that the user's options turn on. */
export function chooseTable(
  platform: Platform,
  { editions, versions }: ChosenEditions,
  inputs: Inputs,
  notation: Notation,
): { table: ChosenTable; warnings: Warning[] } {
  const chosen = editions.map((edition) => chooseRows(edition, inputs, notation));
  const optionNames = optionsIn(editions);
  const options = [...inputs.values].filter(([name]) => optionNames.includes(name));
  const table = {
    platform,
    editions,
    title: titleOf(platform, editions[0]),
    versions,
    options: new Map(options as [string, OptionValue][]),
    outsideParties: outsidePartiesOf(platform, editions),
    rows: chosen.flatMap(({ rows }) => rows),
    flows: flowsOfEditions(chosen.map(({ rows }) => rows)),
    disabledFlows: () => editions[0].rows.flatMap((row) => disabledFlowsOf(row, chosen[0])),
  };
  return { table, warnings: chosen.flatMap(({ warnings }) => warnings) };
}

/**
 * The parties that are not the construct's own roles. A one-sided construct counts the other side among them. During an
 * upgrade, the old edition adds what the new one does not say.
 */
function outsidePartiesOf(platform: Platform, editions: readonly Edition[]): Map<string, OutsideParty> {
  const otherSides = platform.roles.filter((role) => !ownRolesOf(platform).includes(role));
  const parties = new Map<string, OutsideParty>(otherSides.map((role) => [role, {}]));
  for (const [name, party] of editions.flatMap((edition) => Object.entries(edition.outsideParties))) {
    parties.set(name, { ...party, ...parties.get(name) });
  }
  return parties;
}

function disabledFlowsOf(row: Row, { unmet }: ChosenRows): DisabledFlow[] {
  const names = unmet(row);
  if (names.length === 0) return [];
  const needs = Object.fromEntries(Object.entries(row.when ?? {}).filter(([name]) => names.includes(name)));
  const ports = row.ports.filter((each): each is Ports => !('option' in each));
  return flowsOfEditions([[{ ...row, ports }]]).map((flow) => ({ ...flow, needs }));
}
