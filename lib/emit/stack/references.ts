// What each ID and range of a plan is: plain text, a group that is rendered too, or an input of the module or template.
import { type Cluster, isKnown, type Party } from '../../model/cluster';
import { byText, groupBy, unique } from '../../model/collections';
import { fail, quote } from '../../model/errors';
import { variableIn } from '../../model/firewall';
import { GROUP_ID } from '../../model/id-shapes';
import { listSome } from '../../model/suggest';
import { identifyRange } from '../../plan/identity';
import { NO_APP } from '../../plan/no-app';
import type { RulePeer } from '../../plan/types';
import { inFile } from './comments';
import { type GroupOutline, type Outline, partyLabel } from './outline';

export type ValueKind = RulePeer['kind'] | 'vpc' | 'subnet' | 'account';

/** A Terraform variable or a CloudFormation parameter. */
export interface Input {
  /** As the plan has it. */
  readonly text: string;
  /** A variable's name without its `$`, or what the file calls a group whose ID it does not give. */
  readonly name: string;
  readonly isVariable: boolean;
  readonly kind: ValueKind;
  readonly description: string;
  /** The first cluster that has it, for messages. */
  readonly cluster: Cluster;
}

export type Reference =
  | { readonly to: 'text'; readonly text: string }
  | { readonly to: 'newGroup'; readonly group: GroupOutline }
  | { readonly to: 'input'; readonly input: Input };

const KIND_WORDS: Record<ValueKind, string> = {
  ipv4: 'an IPv4 CIDR',
  ipv6: 'an IPv6 CIDR',
  group: 'the ID of a security group',
  prefixList: 'the ID of a prefix list',
  vpc: 'the ID of the VPC',
  subnet: 'the ID of a subnet',
  account: 'the ID of the AWS account that has a security group',
};

const [DEFAULT_VPC] = NO_APP.vpcs('stack');

interface Use {
  readonly text: string;
  readonly kind: ValueKind;
}

interface Mention extends Use {
  readonly cluster: Cluster;
  readonly by: string;
}

export class References {
  private readonly newGroups: ReadonlyMap<string, GroupOutline>;
  private readonly mentions: ReadonlyMap<string, readonly Mention[]>;
  private readonly used = new Map<string, Input>();

  public constructor({ clusters, groups }: Outline) {
    this.newGroups = new Map(groups.filter(({ spec }) => spec).map((group) => [group.plan.id.text, group]));
    const mentions = clusters.flatMap(({ cluster }): Mention[] => [
      { text: cluster.vpcId ?? DEFAULT_VPC.id, kind: 'vpc', cluster, by: cluster.path },
      ...cluster.parties.flatMap((party) =>
        usesOf(party).map((use) => ({ ...use, cluster, by: partyLabel(cluster, party.name) })),
      ),
    ]);
    this.mentions = groupBy(mentions, ({ text }) => text);
    for (const ofText of this.mentions.values()) refuseTwoKinds(ofText);
  }

  /** Those that `to` has given so far. An input that nothing uses is not declared. */
  public get inputs(): Input[] {
    return [...this.used.values()].sort(byText(({ name }) => name));
  }

  public to(text: string, kind: ValueKind): Reference {
    const group = this.newGroups.get(text);
    if (group) return { to: 'newGroup', group };
    const variable = variableIn(text);
    // Any other text for a group is its name. EC2 lets no name start with sg-.
    if (variable === undefined && (kind !== 'group' || GROUP_ID.pattern.test(text))) return { to: 'text', text };

    const input = this.used.get(text) ?? this.inputOf(text, variable, kind);
    this.used.set(text, input);
    return { to: 'input', input };
  }

  private inputOf(text: string, variable: string | undefined, kind: ValueKind): Input {
    const mentions = this.mentions.get(text) ?? [];
    const what = variable === undefined ? `the ID of the security group ${text}` : KIND_WORDS[kind];
    const description = `${what[0].toUpperCase()}${what.slice(1)}, for ${listSome(unique(mentions.map(({ by }) => by)))}.`;
    const [{ cluster }] = mentions;
    return { text, name: variable ?? text, isVariable: variable !== undefined, kind, description, cluster };
  }
}

/** The planner goes by the text alone, so it would make one rule of two. */
function refuseTwoKinds([first, ...others]: readonly Mention[]): void {
  const other = others.find(({ kind }) => kind !== first.kind);
  if (!other) return;
  const uses = [first, other].map(({ kind, by }) => `as ${KIND_WORDS[kind]}, in ${by}`).join(', and ');
  fail('bad-hosts', other.cluster.path, `${quote(inFile(first.text))} is used ${uses}. Give each its own name.`);
}

/** All that may be an input. */
function usesOf({ name, groups, peerGroups, prefixLists, subnets, ranges }: Party): Use[] {
  const allRanges = [...prefixLists, ...subnets].flatMap((each) => each.ranges).concat(ranges);
  return [
    ...[...groups, ...peerGroups].map(({ id }): Use => ({ text: id(), kind: 'group' })),
    ...peerGroups.flatMap(({ ownerAccount: text }): Use[] => (text === undefined ? [] : [{ text, kind: 'account' }])),
    ...prefixLists.map(({ id }): Use => ({ text: id, kind: 'prefixList' })),
    ...subnets.map(({ id }): Use => ({ text: id, kind: 'subnet' })),
    ...allRanges.filter((range) => !isKnown(range)).map((range) => identifyRange(name, range, NO_APP)),
  ];
}
