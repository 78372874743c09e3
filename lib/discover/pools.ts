// The things that are given roles: machines that have the same groups, or a group that no machine is seen to have.
import type { SecurityGroup } from '../inventory/inventory';
import type { Machine } from '../inventory/machines';
import { groupBy, unique } from '../model/collections';
import { covers } from '../model/traffic';
import type { Answers, Guess } from './discovery';
import { inboundOf } from './ports';
import { EKS_GROUP_TAG, type Kind } from './signs';
import { isControl, isOutside, type Survey } from './survey';

export interface Pool {
  /** Those of the cluster. The machines may have others too. */
  readonly groups: readonly SecurityGroup[];
  readonly machines: readonly Machine[];
  /** By our own tag, or by the user's word. */
  readonly roles: readonly Guess<string>[];
  readonly kind?: Guess<Kind>;
  readonly words: string;
  /** It names another group for traffic that it allows from itself, which is pointless if every node has it. */
  readonly standsApart: boolean;
}

/** Of a machine's kinds and its groups', the first here says most. */
const KINDS: readonly Kind[] = ['control', 'server', 'etcd', 'worker', 'node', 'shared'];

export function poolsOf(survey: Survey, groups: readonly SecurityGroup[], answers: Answers): Pool[] {
  const members = new Set(groups);
  const answered = [...(answers.roles ?? [])].filter(([, some]) => some.some((group) => members.has(group)));
  if (answered.length > 0)
    return answered.map(([value, some]) => ({
      groups: some,
      machines: [],
      roles: [{ value, evidence: [{ type: 'flag' }] }],
      words: '',
      standsApart: true,
    }));

  const ofMachines = unique(groups.flatMap((group) => survey.nodesWith(group))).map((machine) =>
    poolOf(
      survey,
      survey.groupsOf(machine).filter((group) => members.has(group)),
      machine,
    ),
  );
  // EKS gives its own group to the control plane, whether or not the files have that.
  const hasControl = ofMachines.some(({ kind }) => kind?.value === 'control');
  const isUnseen = (group: SecurityGroup): boolean =>
    survey.nodesWith(group).length === 0 || (!hasControl && group.tags.has(EKS_GROUP_TAG));
  const keyOf = (pool: Pool): string => [pool.kind?.value, ...pool.groups.map(({ name }) => name.key).sort()].join();
  return [
    ...[...groupBy(ofMachines, keyOf).values()].map((same) => ({
      ...same[0],
      machines: same.flatMap(({ machines }) => machines),
    })),
    ...groups.filter(isUnseen).map((group) => poolOf(survey, [group])),
  ];
}

function poolOf(survey: Survey, groups: readonly SecurityGroup[], machine?: Machine): Pool {
  const ofGroups = groups.map((group) => survey.cluesOf(group));
  const own = machine && survey.cluesOf(machine);
  const kinds = ofGroups
    .flatMap(({ kind }) => (kind && !isOutside(kind.value) ? kind : []))
    .sort((a, b) => KINDS.indexOf(a.value) - KINDS.indexOf(b.value));
  // Any machine may be called a server or a node, so its groups come first then.
  const isSure = own?.kind && ['control', 'etcd', 'worker'].includes(own.kind.value);
  const ofGroup = kinds.find(({ value }) => isControl(value) || value === 'worker');
  return {
    groups,
    machines: machine ? [machine] : [],
    roles: ofGroups.flatMap(({ role }) => role ?? []),
    kind: isSure ? own.kind : (ofGroup ?? own?.kind ?? kinds.at(0)),
    words: [...ofGroups, ...(own ? [own] : [])].map(({ words }) => words).join(' '),
    standsApart: !machine && standsApart(groups[0]),
  };
}

function standsApart(group: SecurityGroup): boolean {
  const rules = inboundOf(group).filter(({ peer }) => peer.kind === 'group');
  const own = rules.filter(({ peer }) => peer.name.key === group.name.key);
  return rules.some((rule) => !own.includes(rule) && own.some(({ traffic }) => covers(traffic, rule.traffic)));
}
