// The findings for the rules of one security group that allow more than the flows need.
import type { Rule } from '../../inventory/inventory';
import { unique } from '../../model/collections';
import { allowsTheWorld } from '../addresses';
import { blockedPart } from '../evaluate';
import type { Finding, RuleDoubt } from '../finding';
import { EVERYWHERE, type PacketSet, packetSetOf } from '../packets';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { UnexplainedRules } from '../unexplained-rule';
import { movedServicesOf } from './balancers';
import { allowedBy, EXPLAINED, relatedEnds, RuleExplainer } from './explain';
import { type ClusterGroup, opensOutbound } from './unexplained';

/** `possibleUses` are packets that a rule may be there for. Their flow is `unknown`, so the rule is not reported too. */
export function excessIn(
  firewall: PlacedFirewall,
  clusterGroup: ClusterGroup,
  possibleUses: (rule: Rule) => readonly PacketSet[],
): Finding[] {
  const { group, parties, holders, isNamed, rules } = clusterGroup;
  const explainer = new RuleExplainer(firewall);
  const findings = new UnexplainedRules(firewall, group, parties);
  const carriers = holders.flatMap(({ machines }) => machines.map(({ carrier }) => carrier));
  const carriedBy = isNamed || carriers.length === 0 ? undefined : carriers;
  const isOnSome = carriers.length > 0 && parties.some(({ machines }) => machines.length > carriers.length);
  const isInternal = holders.every(
    ({ machines }) => machines.length > 0 && machines.every(({ carrier }) => carrier.isInternetFacing === false),
  );
  const isOnBalancer = parties.every(({ isRole }) => !isRole);

  return rules.flatMap((rule) => {
    const isWorld = allowsTheWorld(firewall.inventory, rule);
    const moved = isWorld ? movedServicesOf(firewall, rule, holders) : [];
    const {
      rest: own,
      unwanted,
      isUncertain,
    } = firewall.guesses.rules.has(rule) ? EXPLAINED : explainer.unexplained(rule, holders);
    const all = own.length > 0 ? own : moved.map(({ listener }) => packetSetOf({ ...rule, traffic: listener }));
    if (all.length === 0) return [];
    const maybeNeeded = isWorld
      ? []
      : [...possibleUses(rule), ...neededIfPeerIsAbsentGroup(firewall, rule, clusterGroup)];
    const rest = maybeNeeded.length > 0 ? all.flatMap((set) => blockedPart(set, maybeNeeded)) : all;
    if (rest.length === 0) return [];

    let doubt: RuleDoubt | undefined;
    if (isUncertain) doubt = { type: 'rangeMayHoldOthers' };
    else if (firewall.guesses.listRules.has(rule)) doubt = { type: 'listContentsUnknown' };
    else if (carriedBy?.every(({ uncertainty }) => uncertainty)) doubt = { type: 'carrierUncertain' };
    const unwantedParties = unique(unwanted.flatMap((far) => far.parties));
    const unwantedCarriers = unwanted.flatMap((far) => (far.parties.length > 0 ? [] : far.machines[0].carrier));
    return findings.findingFor(rule, rest, opensOutbound(rule), {
      isOpenToWorld: isWorld && !isInternal,
      unwantedParties: unwantedParties.length > 0 ? unwantedParties : undefined,
      unwantedCarriers: unwantedCarriers.length > 0 ? unwantedCarriers : undefined,
      carriedBy,
      onlyOn: isOnSome ? carriers : undefined,
      isOnBalancer,
      doubt,
      ...(moved.length > 0 && { services: moved.map(({ service }) => service), candidate: undefined }),
    });
  });
}

/**
 * A rule may name a group that the files lack. If a party's group is lacking too, they may be the same group. That
 * party has an `unknown` finding, so the rule is not reported as well.
 */
function neededIfPeerIsAbsentGroup(
  { inventory, partyKeys }: PlacedFirewall,
  rule: Rule,
  { holders }: ClusterGroup,
): PacketSet[] {
  const { kind, name } = rule.peer;
  if (kind !== 'group' || partyKeys.has(name.key) || inventory.groups.find(name)?.isDescribed) return [];
  return holders
    .flatMap(({ ends }) => relatedEnds(ends, rule))
    .filter(({ far }) => far.absentGroups.length > 0)
    .flatMap((end) => allowedBy(end, rule.peer, EVERYWHERE));
}
