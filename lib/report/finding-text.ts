// A finding in words.
import type { Finding, Severity } from '../analyze/finding';
import type { Carrier } from '../inventory/carrier';
import type { Rule } from '../inventory/inventory';
import { unique } from '../model/collections';
import { labelOf } from '../model/firewall';
import { listSome } from '../model/suggest';
import { describeTraffic, type Traffic } from '../model/traffic';
import { describeAclUnknown } from './acl-text';
import { describeOptions, howToPlace } from './advice';
import { describeBlockedFlow } from './blocked-text';
import { describeFileGap, describeGap } from './gaps';
import { inWords, labelOfResource, type Labels, pluralsOf } from './labels';
import { type FindingText, purposesOf, ruleText, subjectOf, trafficText } from './phrases';
import { impactOf } from './reach';
import { describeUnexplainedRule } from './rule-text';
import { howToAddTheRest, howToResolve, howToSettle } from './unresolved';

export const HEADINGS: Record<Severity, string> = {
  'open-to-world': 'Open to the world, and no flow explains it',
  missing: 'Required, but blocked',
  excess: 'Allowed, and no flow explains it',
  unknown: 'Cannot be told from these files',
};

const BASICS = {
  pathMtu: 'path MTU discovery',
  openOutbound: 'allowAllOutbound',
  openOutboundReplies: 'replies to open outbound',
  replies: 'replies',
};

const STRANGER_ADVICE =
  "If that is part of the cluster, give it all of its role's groups. If not, give it a group of its own.";

export function messageOf(finding: Finding, labels: Labels): string {
  const { summary, detail } = describeFinding(finding, labels);
  return [impactOf(finding, labels), summary, detail].flat().filter(Boolean).join(' ');
}

export function describeFinding(finding: Finding, labels: Labels): FindingText {
  const { cause, parties, resources, at } = finding;
  if (cause.type === 'unexplainedRule') return describeUnexplainedRule(finding, cause, labels);
  if (cause.type === 'blockedFlow') return describeBlockedFlow(finding, cause, labels);
  const subject = subjectOf(finding);
  const listRules = (rules: readonly Rule[]): string => listSome(unique(rules.map((rule) => ruleText(rule, labels))));
  switch (cause.type) {
    case 'blockedBasics': {
      const traffic = trafficText(finding.direction, describeTraffic(finding.traffic as Traffic), String(finding.peer));
      const denial = cause.deniedBy ? `: entry ${cause.deniedBy.ruleNumber} denies it` : '';
      const also = cause.otherFlows?.length ? ` Also for: ${purposesOf(cause.otherFlows)}.` : '';
      return {
        summary: `${subject} does not allow ${traffic}${denial}.`,
        detail: `Needed for: ${BASICS[cause.need]}.${also}`,
      };
    }
    case 'incompleteRules':
      return {
        summary: `${subject} ${describeGap(cause.gap)}.`,
        detail: cause.gap.kind === 'onlyReferredTo' ? howToAddTheRest(resources) : howToSettle(cause.gap, at),
      };
    case 'incompleteFile':
      return describeFileGap(cause.gap);
    case 'rulesOnUnresolvedGroup': {
      const names = resources.map(({ name }) => name.text);
      const [which, mayBe] = names.length > 1 ? ['are', 'groups'] : ['is', 'a group'];
      const need = cause.flows.length > 0 ? ` These flows depend on them: ${purposesOf(cause.flows)}.` : '';
      return {
        summary: `There are rules on ${inWords(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names)}, which ${which} not resolved and may be ${mayBe} of the cluster.`,
        detail: unique(names.map((name) => howToResolve(name, at))).join(' ') + need,
      };
    }
    case 'noPodNetwork':
      return {
        summary:
          'No network plugin is chosen, and no rule looks like the tunnel of one, so pods may not reach each other.',
        detail: `Say which plugin the cluster has, with ${describeOptions(parties[0].cluster, { [cause.option]: 'NAME' })}.`,
      };
    case 'strangersInGroup':
      if (cause.rules.length === 0)
        return {
          summary: `Only some of the groups of ${pluralsOf(parties)} are on ${listCarriers(cause.carriers)}, which may be of the cluster and is not judged.`,
          detail: STRANGER_ADVICE,
        };
      return {
        summary:
          `${listCarriers(cause.carriers)} ${cause.carriers.length > 1 ? 'have' : 'has'} a group of ${pluralsOf(parties)} ` +
          `but no role, and so ${cause.carriers.length > 1 ? 'pass' : 'passes'} the rules that name that group: ${listRules(cause.rules)}.`,
        detail: STRANGER_ADVICE,
      };
    case 'unknownGroupsOfCarriers': {
      const names = cause.carriers.flatMap(({ interfaces }) => interfaces.flatMap(({ groups }) => groups));
      const unresolved = names.find(({ isResolved }) => !isResolved)?.text;
      return {
        summary: `These files do not say which security groups ${listCarriers(cause.carriers)} will have, and those may include a role's.`,
        detail: howToResolve(unresolved, at),
      };
    }
    case 'openThroughBalancer': {
      const { balancer, rule } = cause;
      const groups = labels.list(balancer.interfaces.flatMap((each) => each.groups));
      const faces = balancer.isInternetFacing ? 'faces' : 'may face';
      const entrance = groups ? `allows anyone with its groups (${groups})` : 'has no security group';
      return {
        summary:
          `${labelOfResource(balancer)} ${faces} the internet and ${entrance}, and ${subject} allows its ` +
          `addresses with ${ruleText(rule, labels)}.`,
        detail: [
          groups
            ? "Narrow the rules of the balancer's groups to the clients, or make it internal."
            : 'Make the balancer internal, or replace it with one whose security group allows only the clients.',
          'Do not just remove this rule: the clients that are meant come the same way.',
        ],
      };
    }
    case 'unplacedRole':
      return {
        summary: `Nothing says where the role ${labelOf(parties[0])} is, so its flows are not judged.`,
        detail: `Give ${howToPlace(parties[0], 'WHERE')}, or ${howToPlace(parties[0], 'none')} if the cluster has none.`,
      };
    case 'absentGroup':
      return {
        summary: `The security group ${cause.isCreated ? '' : `${cause.name} `}of ${labelOf(parties[0])} is not in these files, so it is not judged.`,
        detail:
          'Add the file that has the group. In a firewall file of your own, name the group as { group: ID }, or set ' +
          'the role to none. If an app wrote the firewall file and no longer has the construct, delete that file.',
      };
    case 'absentAcl':
      return {
        summary: `networkAcls gives the subnet ${labels.of(cause.subnet)} an ACL, but these files show none for it.`,
        detail: 'For a dump, add the output of aws ec2 describe-network-acls and describe-subnets.',
      };
    case 'subnetRangeUnknown':
    case 'rolesMayBeInSubnet':
    case 'changedAcl':
    case 'aclInDoubt':
      return describeAclUnknown(finding, cause, labels);
  }
}

function listCarriers(carriers: readonly Carrier[]): string {
  return listSome(carriers.map((carrier) => labelOfResource(carrier)));
}
