// From the platform that fits best to all that a firewall file says of the cluster.
import { BALANCER_ONLY } from '../catalog/common';
import { Cni } from '../catalog/plugins/props';
import type { SecurityGroup, Subnet } from '../inventory/inventory';
import type { Machine } from '../inventory/machines';
import { ADD_ONS_OPTION } from '../model/add-on';
import { groupBy, unique } from '../model/collections';
import { CommonHosts } from '../model/hosts';
import type { OptionValue, Setting } from '../model/matrix';
import { type ChosenTable, partiesOfKind } from '../model/table';
import { findAddOns } from './add-ons';
import { findBalancers } from './balancers';
import { type Evidence, type FoundCluster, type Guess, type Hosts, NOBODY } from './discovery';
import { Fitter, type GroupSets } from './fit';
import { OptionSearch } from './options';
import { findOutsiders, type Outsiders } from './outsiders';
import type { Candidate } from './platform';
import type { Pool } from './pools';
import { type Assignment, isShared } from './roles';
import { PLUGIN_OPTION, ROLES_OF_KIND } from './signs';
import type { Strays } from './strays';
import type { Survey } from './survey';
import { type Options, optionsInForce, type Product, tableOf } from './tables';

export function describeCluster(survey: Survey, candidate: Candidate, strays: Strays): Omit<FoundCluster, 'name'> {
  const { product, assignment, version, evidence } = candidate;
  const options = optionsOf(candidate);
  const values: Options = new Map([...options].map(([name, { value }]) => [name, value]));
  const table = tableOf(product, values);
  const parties = new Map(
    table.platform.roles.map((role) => [
      role,
      withExposed(
        survey,
        roleOf(survey, assignment, role),
        strays.exposed.filter((group) => mayBeOn(survey, group, role)),
      ),
    ]),
  );
  const roleSets = [...parties].filter(([role]) => assignment.sets.has(role));
  const sets = new Map(
    roleSets.map(([role, { value }]) => [
      role,
      withFurtherGroups(survey, value.groupSets, machinesOf(assignment, role)),
    ]),
  );

  const balancers = findBalancers(survey, table, sets, strays.balancers);
  for (const [party, same] of groupBy(balancers, (each) => each.party)) {
    const groupSets = same.map(({ groups }) => groups);
    sets.set(party, groupSets);
    parties.set(party, { value: { ...NOBODY, groupSets }, evidence: same.flatMap((each) => each.evidence) });
  }

  let outsiders = findOutsiders(survey, table, sets);
  const behind = balancers.length > 0 && !options.has(BALANCER_ONLY) && behindBalancers(survey, product, values, sets);
  if (behind && behind.partialFlows.length < outsiders.partialFlows.length) {
    outsiders = behind;
    options.set(BALANCER_ONLY, { value: true, evidence: [{ type: 'onlyThroughBalancer' }] });
  }
  for (const [party, same] of groupBy(outsiders.sightings, (each) => each.party)) {
    const traffics = same.flatMap(({ rules }) => rules.map(({ traffic }) => traffic));
    const peers = same.map(({ peer }) => peer);
    parties.set(party, { value: { ...NOBODY, peers }, evidence: [{ type: 'ports', traffics }] });
  }
  // A table's default may be the whole world. Only that of the pods is needed.
  for (const [party, { defaultRanges, kind }] of table.outsideParties)
    if (defaultRanges && kind !== 'pods' && !parties.has(party))
      parties.set(party, { value: NOBODY, evidence: [{ type: 'notSeen' }] });

  const { partialFlows, worldRules } = outsiders;
  const plugin = pluginOf(candidate, table, values);
  if (plugin?.evidence) options.set(PLUGIN_OPTION, { value: plugin.value, evidence: plugin.evidence });
  const unseenPlugin = plugin && !plugin.evidence && { assumed: plugin.value === Cni.NONE ? undefined : plugin.value };
  return {
    platform: { value: product.name, evidence },
    version,
    options,
    unseenPlugin: unseenPlugin || undefined,
    parties,
    partialFlows,
    worldRules,
  };
}

function optionsOf({ product, assignment, values, given }: Candidate): Map<string, Guess<Setting>> {
  const search = new OptionSearch(product, assignment.sets, values);
  const options = new Map(
    [...values].map(([name, value]) => [name, { value, evidence: search.evidenceFor(values, name) } as Guess<Setting>]),
  );
  const addOns = findAddOns(tableOf(product, values), assignment.sets);
  return new Map([...options, ...(addOns ? [[ADD_ONS_OPTION, addOns] as const] : []), ...given]);
}

/** The table's default plugin, if no other was chosen, with the rules that show it. */
function pluginOf(
  { product, assignment }: Candidate,
  table: ChosenTable,
  values: Options,
): { value: OptionValue; evidence?: Evidence[] } | undefined {
  const value = optionsInForce(product.edition, values).get(PLUGIN_OPTION)?.defaultChoice;
  if (value === undefined || values.has(PLUGIN_OPTION)) return undefined;
  const fitter = new Fitter(assignment.sets, false);
  const without = fitter.fit(tableOf(product, new Map([[PLUGIN_OPTION, Cni.NONE]])));
  const purposes = new Set(table.rows.filter(({ when = {} }) => PLUGIN_OPTION in when).map(({ purpose }) => purpose));
  const { known } = fitter.fit({ ...table, flows: table.flows.filter(({ purpose }) => purposes.has(purpose)) });
  const traffics = [...known].filter((rule) => !without.known.has(rule)).map(({ traffic }) => traffic);
  return { value, evidence: traffics.length > 0 ? [{ type: 'ports', traffics }] : undefined };
}

function behindBalancers(survey: Survey, product: Product, values: Options, sets: GroupSets): Outsiders | undefined {
  if (!optionsInForce(product.edition, values).has(BALANCER_ONLY)) return undefined;
  const absent = partiesOfKind(tableOf(product, values), 'balancer').filter((party) => !sets.has(party));
  const inputs = new Map<string, unknown>([...values, [BALANCER_ONLY, true]]);
  for (const party of absent) inputs.set(party, CommonHosts.none());
  return findOutsiders(survey, tableOf(product, inputs), sets);
}

function poolsWith({ roles }: Assignment, role: string): Pool[] {
  return [...roles.keys()].filter((pool) => roles.get(pool)?.includes(role));
}

function machinesOf(assignment: Assignment, role: string): Machine[] {
  return poolsWith(assignment, role).flatMap(({ machines }) => machines);
}

function isSeen(survey: Survey, set: readonly SecurityGroup[]): boolean {
  return set.some((group) => survey.nodesWith(group).length > 0);
}

/** With any other group that all the machines have. Its rules show outside parties, but it does not mark the role. */
function withFurtherGroups(survey: Survey, sets: Hosts['groupSets'], machines: readonly Machine[]): Hosts['groupSets'] {
  const [first = [], ...others] = machines.map((machine) => survey.groupsOf(machine));
  const common = first.filter((group) => group.name.isResolved && others.every((groups) => groups.includes(group)));
  return sets.map((set) => (isSeen(survey, set) ? unique([...set, ...common]) : set));
}

function roleOf(survey: Survey, assignment: Assignment, role: string): Guess<Hosts> {
  const { roles, sets } = assignment;
  const [pools, machines] = [poolsWith(assignment, role), machinesOf(assignment, role)];
  if (pools.length === 0) return { value: NOBODY, evidence: [{ type: 'notSeen' }] };
  const groupSets = sets.get(role) ?? [];
  const evidence = pools.flatMap((pool): readonly Evidence[] => {
    if (isShared(pool, roles)) return [{ type: 'shared', on: pool.groups[0] }];
    const named = pool.roles.find(({ value }) => value === role) ?? pool.kind;
    const traffics = pool.groups.flatMap(({ rules }) =>
      rules.filter(({ direction }) => direction === 'in').map(({ traffic }) => traffic),
    );
    return named?.evidence ?? [{ type: 'ports', traffics }];
  });
  const carriers = unique(machines.map(({ carrier }) => carrier));
  return {
    value: {
      ...NOBODY,
      groupSets,
      subnets: groupSets.every((set) => isSeen(survey, set)) ? subnetsOf(survey, machines) : [],
    },
    evidence: [...evidence, ...(carriers.length > 0 ? [{ type: 'machines', carriers } as const] : [])],
  };
}

/** To pass over a group that the nodes may have would be to pass over its hole. */
function withExposed(
  survey: Survey,
  { value, evidence }: Guess<Hosts>,
  exposed: readonly SecurityGroup[],
): Guess<Hosts> {
  const withAll = value.groupSets.map((set) => [...set, ...exposed]);
  const withUncarried = value.groupSets.map((set) => [...set, ...exposed.filter((group) => !survey.isCarried(group))]);
  // One that a machine is seen to have is on that machine, and not on the role's others.
  const groupSets = exposed.some((group) => survey.isCarried(group)) ? [...withUncarried, ...withAll] : withAll;
  return {
    value: { ...value, groupSets },
    evidence: [...evidence, ...exposed.map((on) => ({ type: 'exposed', on }) as const)],
  };
}

function mayBeOn(survey: Survey, group: SecurityGroup, role: string): boolean {
  const kind = survey.kindOf(group);
  return (kind && ROLES_OF_KIND[kind]?.includes(role)) ?? true;
}

/** None, unless the files give those of every machine, with their ranges. */
function subnetsOf({ inventory }: Survey, machines: readonly Machine[]): Subnet[] {
  const names = machines.map(({ interfaces }) => interfaces[0].subnets);
  const subnets = names.flat().map((name) => inventory.subnets.find(name));
  const isKnown = (subnet?: Subnet): subnet is Subnet => !!subnet?.cidrs.some(({ family }) => family === 'ipv4');
  return names.every(({ length }) => length > 0) && subnets.every(isKnown) ? unique(subnets) : [];
}
