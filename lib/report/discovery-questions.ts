// The questions where the evidence does not decide, each with the flags that answer it.
import { fullNameOf } from '../analyze/placing/names';
import { PLATFORMS } from '../catalog';
import type { Discovery, Question } from '../discover/discovery';
import type { Inventory, SecurityGroup } from '../inventory/inventory';
import { groupBy } from '../model/collections';
import { fail } from '../model/errors';
import { listSome } from '../model/suggest';
import { labelOfResource } from './discovery-evidence';
import { shellWord } from '../model/shell-word';

const MOST_ANSWERS = 6;

/** Stops unless there is a cluster, and each one is decided. `platform` is the one that the user gave. */
export function askIfUndecided(command: string, discovery: Discovery, inventory: Inventory, platform?: string): void {
  const { clusters, questions, otherGroups } = discovery;
  if (questions.length === 0 && clusters.length > 0) return;
  const byText = groupBy(inventory.groups.all, ({ name }) => name.text);
  const wordOf = (group: SecurityGroup): string =>
    byText.get(group.name.text)?.length === 1 ? group.name.text : fullNameOf(group);
  const asked =
    questions.length > 0 ? questions.map((each) => questionOf(each, wordOf)) : [aboutNoCluster(otherGroups, platform)];
  const decided =
    clusters.length > 0 ? [`The other clusters are clear: ${listSome(clusters.map(({ name }) => name))}.`] : [];
  fail('undecided', command, [...asked, ...decided].join(' '));
}

function aboutNoCluster(groups: readonly SecurityGroup[], platform: string | undefined): string {
  if (groups.length === 0)
    return 'these files have no security group. Give the template, plan or dump that has those of the cluster.';
  const flags =
    platform === undefined
      ? `--platform NAME and, for each role, --role ROLE=GROUP. NAME is one of: ${Object.keys(PLATFORMS).join(', ')}`
      : `--platform ${platform} ${PLATFORMS[platform].roles.map((role) => `--role ${role}=GROUP`).join(' ')}`;
  return (
    `no tag, name or port in these files looks like a cluster's. Which groups are its roles? ` +
    `The groups are: ${listSome(groups.map(labelOfResource))}. Answer with ${flags}.`
  );
}

function questionOf(question: Question, wordOf: (group: SecurityGroup) => string): string {
  const labels = (groups: readonly SecurityGroup[]): string =>
    listSome(groups.map((group) => (wordOf(group) === group.name.text ? labelOfResource(group) : wordOf(group))));
  if (question.type === 'platform') {
    const flags = question.candidates.map((name) => `--platform ${name}`);
    return `Which platform is the cluster of ${labels(question.groups)}? Several fit. Answer with ${flags.join(' or ')}.`;
  }
  const { groups, undecided, name, platform, candidates } = question;
  const answers = candidates.slice(0, MOST_ANSWERS).map((roles) => {
    const flags = platform.roles.map(
      (role) => `--role ${shellWord(`${role}=${roles.get(role)?.map(wordOf).join() ?? 'none'}`)}`,
    );
    return `--platform ${name} ${flags.join(' ')}`;
  });
  return (
    `In the ${platform.name} cluster of ${labels(groups)}, which role has ${labels(undecided)}? ` +
    `Answer with ${answers.join(' or ')}, or the like.`
  );
}
