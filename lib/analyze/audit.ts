import { ROLE_TAG } from '../model/description';
import { fail, quote } from '../model/errors';
import type { ChosenTable } from '../model/table';
import { judgeAcls } from './acls';
import { Cluster } from './cluster';
import { type Finding, listSome, worstFirst } from './finding';
import { GroupJudge } from './groups';
import type { Acl, Inventory } from '../inventory/inventory';
import { groupsToChooseFrom, NOBODY, namesOfParty, type Parties } from './placement';
import { type Residents, residentsOf } from './residents';

export interface Verdict {
  readonly cluster: Cluster;
  readonly findings: readonly Finding[];
  /** What was not judged or was taken for granted, and is no finding. */
  readonly notes: readonly string[];
  /** The ACLs that filter a role's traffic. */
  readonly acls: readonly Acl[];
}

export function audit(table: ChosenTable, inventory: Inventory, parties: Parties): Verdict {
  const cluster = new Cluster(table, inventory, parties);
  const ofGroups = new GroupJudge(cluster).findings();
  const ofAcls = judgeAcls(cluster);
  const ofFiles = inventory.gaps.map((gap): Finding => ({ kind: 'unknown', ...gap }));
  if (ofFiles.length === 0) refuseIdleRun(cluster);

  const skipped = ofAcls.skipped.map(({ name }) => name.text);
  const notes = [
    ...placementNotes(cluster),
    ...(skipped.length > 0
      ? [
          `The flows through ${listSome(skipped)} are not judged, though a construct wrote all their entries. For that, add each role's subnets or ranges to its --role, and describe-subnets if these files lack the subnets.`,
        ]
      : []),
  ];
  const findings = worstFirst([...ofGroups, ...ofAcls.findings, ...unplacedRoles(cluster), ...ofFiles]);
  return { cluster, findings, notes, acls: [...ofAcls.judged, ...ofAcls.skipped] };
}

/** A run that judged nothing must not pass, and nor must one with a mistyped ID. */
function refuseIdleRun(cluster: Cluster): void {
  const { inventory, roles, roleGroups: judged, table } = cluster;
  const known = groupsToChooseFrom(inventory);
  const peers = (): Set<string> => new Set(judged.flatMap(({ rules }) => rules.map(({ peer }) => peer.name.key)));
  for (const { name, others } of roles) {
    const stranger = others.find(({ key, text }) => !inventory.others.has(text) && !peers().has(key));
    if (stranger)
      fail('bad-placement', `--role ${name}`, `${quote(stranger.text)} is nowhere in these files. ${known}`);
  }

  const hasRole = ({ sure, possible }: Residents): boolean => [...sure, ...possible].some(({ isRole }) => isRole);
  if (judged.length > 0 || residentsOf(cluster).some(hasRole)) return;
  fail(
    'bad-placement',
    'check',
    `no security group or ACL of these files is tagged ${ROLE_TAG} or placed as a role of ${table.title}. ` +
      `Say which is which: ${table.platform.roles.map((role) => `--role ${role}=GROUP`).join(' ')}. ${known}`,
  );
}

/** Without a cluster role, half of the table would pass unseen. A construct, though, was told of each. */
function unplacedRoles(cluster: Cluster): Finding[] {
  const [{ at } = { at: undefined }] = [
    ...cluster.roles.flatMap(({ groups }) => groups),
    ...cluster.inventory.acls.all,
  ];
  if (!at || cluster.isConstructed) return [];
  return cluster.table.platform.roles
    .filter((role) => !cluster.parties.has(role))
    .map((role) => ({
      kind: 'unknown',
      peer: role,
      summary: `The role ${role} is not placed, so its flows are not judged.`,
      detail: `Give --role ${role}=WHERE, or --role ${role}=${NOBODY} if the cluster has none.`,
      at,
    }));
}

function placementNotes(cluster: Cluster): string[] {
  const { outsideParties } = cluster.table;
  const needed = cluster.unplaced.filter(
    (name) => !outsideParties.get(name)?.optional && cluster.ends.some(({ far }) => far === name),
  );
  const guesses = [...cluster.assumed].map(
    ([name, peers]) => `${name} is ${listSome([...peers.values()].map(({ name: { text } }) => text))}`,
  );
  const elsewhere = cluster.roles.filter(
    (party) => namesOfParty(party).length + party.ranges.length > 0 && cluster.judgedGroupsOf(party).length === 0,
  );
  return [
    ...(needed.length > 0 ? [`Not placed, so none of their flows is reported missing: ${needed.join(', ')}.`] : []),
    ...(guesses.length > 0 ? [`Assumed from the rules: ${guesses.join('; ')}. If that is wrong, give --role.`] : []),
    ...(elsewhere.length > 0
      ? [`No security group is judged for ${elsewhere.map(({ name }) => name).join(', ')}.`]
      : []),
  ];
}
