import { AddOn } from '../catalog/add-ons/names';
import { ADD_ONS_OPTION } from '../model/add-on';
import type { Notation } from '../model/cluster';
import {
  type Edition,
  type OutsideParty,
  type Platform,
  portsAt,
  type Row,
  type Setting,
  titleOf,
  valuesOf,
} from '../model/matrix';
import type { Ports } from '../model/ports';
import { type ChosenTable, type DisabledFlow, ownRolesOf } from '../model/table';
import type { Warning } from '../model/warnings';
import { type AddOnHost, addOnRows } from './add-on-rows';
import { Balancers } from './balancers';
import type { ChosenEditions } from './edition';
import { type Inputs, optionsIn } from './inputs';
import { type ChosenRows, chooseRows } from './options';
import { flowsOfEditions } from './vendor-flows';

/** One edition under the user's options. */
interface ChosenEdition extends Pick<
  ChosenTable,
  'rows' | 'spareRows' | 'addOnsWithoutRows' | 'clusters' | 'disabledFlows'
> {
  readonly warnings: readonly Warning[];
}

/** Picks the rows that the user's options and add-ons turn on. */
export function chooseTable(
  platform: Platform,
  { editions, versions }: ChosenEditions,
  inputs: Inputs,
  notation: Notation,
): { table: ChosenTable; warnings: Warning[] } {
  const choices = editions.map((edition) => chooseRows(edition, inputs, notation));
  const balancers = new Balancers(editions, inputs, notation);
  const chosen = editions.map((edition, at) => chooseEdition(edition, choices[at], balancers));
  const optionNames = optionsIn(editions);
  const options = [...inputs.values].filter(([name]) => optionNames.includes(name));
  const table = {
    platform,
    editions,
    title: titleOf(platform, editions[0]),
    versions,
    options: new Map(options as [string, Setting][]),
    outsideParties: outsidePartiesOf(platform, editions, inputs),
    rows: chosen.flatMap(({ rows }) => rows),
    flows: flowsOfEditions(chosen.map(({ rows }) => rows)),
    spareRows: chosen[0].spareRows,
    addOnsWithoutRows: chosen[0].addOnsWithoutRows,
    clusters: chosen[0].clusters,
    settingOf: choices[0].settingOf,
    disabledFlows: chosen[0].disabledFlows,
  };
  return { table, warnings: chosen.flatMap(({ warnings }) => warnings) };
}

function chooseEdition(edition: Edition, choice: ChosenRows, balancers: Balancers): ChosenEdition {
  const ownRows = choice.rows.filter((row) => balancers.allow(row));
  const clusters = (edition.clusters ?? []).filter((cluster) => choice.unmet(cluster).length === 0);
  // A user's matrix may have an option of the same name.
  const installed = (clusters.length > 0 ? valuesOf(choice.settingOf(ADD_ONS_OPTION) ?? []) : []) as readonly AddOn[];
  const rowsOf = (addOns: readonly AddOn[]): (ReturnType<typeof addOnRows> & { addOn: AddOn })[] => {
    const shared = {
      parties: Object.keys(edition.outsideParties),
      flows: addOns.length > 0 ? flowsOfEditions([ownRows]) : [],
    };
    const hosts = clusters.map((cluster): AddOnHost => ({
      ...shared,
      cluster,
      cni: choice.settingOf(cluster.cniOption ?? 'cni'),
    }));
    return addOns.flatMap((addOn) => hosts.map((host) => ({ addOn, ...addOnRows(addOn, installed, host) })));
  };

  const ofAddOns = rowsOf(installed);
  return {
    rows: balancers.withoutBypasses([...ownRows, ...ofAddOns.flatMap(({ rows }) => rows)], edition),
    spareRows: ofAddOns.flatMap(({ spareRows }) => spareRows),
    addOnsWithoutRows: installed.filter((name) =>
      ofAddOns.every(({ addOn, rows, spareRows }) => addOn !== name || rows.length + spareRows.length === 0),
    ),
    clusters,
    warnings: choice.warnings,
    disabledFlows: () => [
      ...edition.rows.filter((row) => balancers.allow(row)).flatMap((row) => disabledFlowsOf(row, choice)),
      ...rowsOf(Object.values(AddOn)).flatMap(({ addOn, rows, spareRows }) => {
        const needs = { [ADD_ONS_OPTION]: addOn };
        const tunnelled = spareRows.filter(({ reason }) => reason === 'tunnelled');
        return [
          ...flowsOfEditions([installed.includes(addOn) ? [] : rows]).map((flow) => ({ ...flow, needs })),
          ...flowsOfEditions([tunnelled]).map((flow) => ({ ...flow, needs, isTunnelled: true })),
        ];
      }),
    ],
  };
}

/**
 * The parties that are not the construct's own roles. A one-sided construct counts the other side among them. During an
 * upgrade, the old edition adds what the new one does not say.
 */
function outsidePartiesOf(platform: Platform, editions: readonly Edition[], inputs: Inputs): Map<string, OutsideParty> {
  const otherSides = platform.roles.filter((role) => !ownRolesOf(platform).includes(role));
  const parties = new Map<string, OutsideParty>(otherSides.map((role) => [role, {}]));
  for (const [name, party] of editions.flatMap((edition) => Object.entries(edition.outsideParties))) {
    const losesDefault = party.noDefaultWith !== undefined && inputs.values.has(party.noDefaultWith);
    parties.set(name, { ...party, ...(losesDefault && { defaultRanges: undefined }), ...parties.get(name) });
  }
  return parties;
}

function disabledFlowsOf(row: Row, { unmet }: ChosenRows): DisabledFlow[] {
  const names = unmet(row);
  if (names.length === 0) return [];
  const needs = Object.fromEntries(names.map((name) => [name, valuesOf(row.when?.[name] ?? [])[0]]));
  const ports = row.ports.flatMap((each): Ports[] => ('option' in each ? portsAt(each) : [each]));
  return flowsOfEditions([[{ ...row, ports }]]).map((flow) => ({ ...flow, needs }));
}
