// What a report says of the clusters that were guessed, and the questions where the evidence does not decide.
import { fullNameOf } from '../analyze/placing/names';
import type { Discovery, FoundCluster, Guess, Hosts, Question } from '../discover/discovery';
import type { Inventory, Peer, SecurityGroup } from '../inventory/inventory';
import { unique } from '../model/collections';
import { fail } from '../model/errors';
import { oneLine } from '../model/plain-text';
import { listSome } from '../model/suggest';
import { listTraffic } from '../model/traffic';
import { labelOfResource, reasonsOf } from './discovery-evidence';

/** The lines with which a report begins. */
export function guessLines(discovery: Discovery, inventory: Inventory): string[] {
  const { clusters } = discovery;
  const count = clusters.length === 1 ? 'this cluster' : `these ${clusters.length} clusters`;
  return [
    `No firewall file describes the clusters, so check guessed ${count}:`,
    ...clusters.flatMap((cluster) => [
      `  ${cluster.name}`,
      ...linesOf(cluster, inventory).map((line) => `    ${oneLine(line)}`),
    ]),
    ...aboutOtherGroups(discovery).map(oneLine),
    'To correct a guess, run "cluster-firewall init FILE... > firewall.yaml", edit that file, and run check again.',
  ];
}

/** The same for a program. */
export function guessFields({ clusters }: Discovery): object[] {
  return clusters.map(({ name, platform, version, options, parties }) => ({
    name,
    platform: platform.value,
    version: version?.value ?? null,
    options: Object.fromEntries([...options].map(([option, { value }]) => [option, value])),
    parties: Object.fromEntries(
      [...parties].map(([party, { value }]) => [
        party,
        unique([...value.groupSets.flat(), ...value.peers].map((each) => each.name.text)),
      ]),
    ),
  }));
}

function linesOf(cluster: FoundCluster, inventory: Inventory): string[] {
  const { platform, version, options, parties, partialFlows } = cluster;
  const line = (key: string, { value, evidence }: Guess<unknown>): string =>
    `${key}: ${[value].flat().join(', ')}. Evidence: ${reasonsOf(evidence)}.`;
  const labelOf = ({ name }: Peer): string => {
    const group = inventory.groups.find(name);
    return group ? labelOfResource(group) : name.text;
  };
  const placesOf = ({ groupSets, peers }: Hosts): string =>
    listSome([...groupSets.map((set) => set.map(labelOfResource).join(' + ')), ...peers.map(labelOf)]) || 'none';
  const flows = partialFlows.map(
    ({ peer, isInbound, party, traffics }) =>
      `${isInbound ? `${labelOf(peer)} to ${party}` : `${party} to ${labelOf(peer)}`} (${listTraffic(traffics)})`,
  );
  return [
    line('platform', platform),
    ...(version ? [line('version', version)] : []),
    ...[...options].map(([name, guess]) => line(name, guess)),
    ...aboutUnseenPlugin(cluster),
    ...[...parties].map(([name, { value, evidence }]) => line(name, { value: placesOf(value), evidence })),
    ...(flows.length > 0 ? [`extraFlows: ${listSome(flows)}. Evidence: a rule allows each.`] : []),
  ];
}

export function aboutUnseenPlugin({ unseenPlugin }: FoundCluster): string[] {
  if (!unseenPlugin) return [];
  const { assumed } = unseenPlugin;
  return [
    `cni: no rule shows the network plugin, so ${assumed === undefined ? 'none' : `the default, ${assumed},`} is assumed.`,
  ];
}

export function aboutWorldRules({ worldRules }: FoundCluster): string[] {
  return worldRules.map(
    ({ party, rules }) =>
      `${party}: not guessed from the rules for ${listTraffic(rules.map(({ traffic }) => traffic))}, ` +
      'which are open to the world. Narrow them, and give the ranges here.',
  );
}

export function aboutOtherGroups({ otherGroups, unreadCount }: Discovery): string[] {
  if (otherGroups.length === 0) return [];
  const unread =
    unreadCount > 0 ? ` The rules of ${unreadCount} of them were not read: no name or tag suggests a cluster.` : '';
  return [`Taken for no role and no load balancer: ${listSome(otherGroups.map(labelOfResource))}.${unread}`];
}

/** Stops unless there is a cluster, and each one is decided. */
export function askIfUndecided(command: string, { clusters, questions, otherGroups }: Discovery): void {
  if (questions.length > 0) {
    const decided =
      clusters.length > 0 ? [`The other clusters are clear: ${listSome(clusters.map(({ name }) => name))}.`] : [];
    fail('undecided', command, [...questions.map(questionOf), ...decided].join(' '));
  }
  if (clusters.length > 0) return;
  fail(
    'undecided',
    command,
    otherGroups.length === 0
      ? 'these files have no security group. Give the template, plan or dump that has those of the cluster.'
      : `no tag, name or port in these files looks like a cluster's. Which groups are its roles? ` +
          `The groups are: ${listSome(otherGroups.map(labelOfResource))}. ` +
          'Answer with --platform NAME and, for each role, --role ROLE=GROUP.',
  );
}

function questionOf(question: Question): string {
  const labels = (groups: readonly SecurityGroup[]): string => {
    const isAmbiguous = unique(groups.map(({ name }) => name.text)).length < groups.length;
    return groups.map(isAmbiguous ? fullNameOf : labelOfResource).join(', ');
  };
  if (question.type === 'platform') {
    const { groups, candidates } = question;
    return (
      `Which platform is the cluster of ${labels(groups)}? These fit equally: ${candidates.join(', ')}. ` +
      `Answer with ${candidates.map((name) => `--platform ${name}`).join(' or ')}.`
    );
  }
  const { groups, undecided, name, platform } = question;
  return (
    `In the ${platform.name} cluster of ${labels(groups)}, which role has ${labels(undecided)}? ` +
    `Answer with --platform ${name} ${platform.roles.map((role) => `--role ${role}=GROUP`).join(' ')}.`
  );
}
