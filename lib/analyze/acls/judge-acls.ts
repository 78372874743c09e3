import type { Acl } from '../../inventory/inventory';
import { type AclNeed, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { ANYWHERE, type Cidr } from '../../model/cidr';
import { unique } from '../../model/collections';
import { type Direction, hasPorts } from '../../model/traffic';
import { blockedBasics, openFamiliesOf } from '../basics';
import { type Finding, incompleteFindings } from '../finding';
import { opensOutbound } from '../groups/unexplained';
import { isPartial, type PlacedFirewall } from '../placing/placed-firewall';
import { hasConstructsGroups } from '../placing/tagged-groups';
import { UnexplainedRules } from '../unexplained-rule';
import { blockedFlowsIn } from './blocked';
import { type AclMatchers, fractionGeneratedByLibrary, isForReplies, matchersOf, matchesEverything } from './entries';
import { AclPurposes } from './purposes';
import { type InhabitedSubnet, type JudgedAcl, judgedAcls } from './subnets';

export interface AclVerdict {
  readonly findings: readonly Finding[];
  /** Those that filter a role's traffic. */
  readonly judged: readonly Acl[];
  /** A construct's own, untouched, in subnets to which the flags assign no role. */
  readonly skipped: readonly Acl[];
}

export function judgeAcls(firewall: PlacedFirewall): AclVerdict {
  const acls = judgedAcls(firewall);
  const trustsConstruct = firewall.clusters.every((placed) => isPartial(placed.cluster) && hasConstructsGroups(placed));
  const skipped = acls.filter(
    ({ acl, hasRole }) => trustsConstruct && !hasRole && fractionGeneratedByLibrary(acl) === 1,
  );
  const findings = acls.flatMap((judged) => {
    const { acl, subnets, parties, hasRole } = judged;
    const matchers = matchersOf(acl);
    return [
      ...subnets.flatMap((home) => blockedFlowsIn(firewall, acl, matchers, home)),
      ...(hasRole ? excessIn(firewall, judged) : []),
      ...blockedBasicsIn(judged, matchers),
      ...(skipped.includes(judged) ? [] : subnets.flatMap((home) => unknownsAbout(acl, home))),
      ...incompleteFindings(acl, parties),
    ];
  });
  return {
    findings,
    judged: acls.filter(({ hasRole }) => hasRole).map(({ acl }) => acl),
    skipped: skipped.map(({ acl }) => acl),
  };
}

function excessIn(firewall: PlacedFirewall, judged: JudgedAcl): Finding[] {
  const { acl, parties, owners } = judged;
  const purposes = new AclPurposes(firewall, judged);
  const unexplained = new UnexplainedRules(firewall, acl, parties);
  const entries = acl.rules.filter(({ allows }) => allows);
  // A direction that only allows everything leaves the work to the security groups, unless a cluster asked for more.
  const isLeftToGroups = (direction: Direction): boolean =>
    owners.length === 0 && entries.filter((entry) => entry.direction === direction).every(matchesEverything);
  return entries.flatMap((entry) => {
    const rest = isLeftToGroups(entry.direction) ? [] : purposes.unexplainedPart(entry);
    return rest.length > 0 ? unexplained.findingFor(entry, rest, opensOutbound(entry)) : [];
  });
}

/** For an ACL that a construct wrote: one that a firewall file asks for, or else one that has a construct's rule numbers. */
function blockedBasicsIn({ acl, parties, owners, hasRole }: JudgedAcl, matchers: AclMatchers): Finding[] {
  if (owners.length === 0 && fractionGeneratedByLibrary(acl) <= 1 / 2) return [];
  const { rules } = acl;
  const { ephemeralPorts } = parties[0].cluster;
  const check = (need: AclNeed, cidr: Cidr | undefined, purpose: Parameters<typeof blockedBasics>[3]): Finding[] =>
    cidr ? blockedBasics({ resource: acl, parties, matchers: matchers[need.direction] }, need, cidr, purpose) : [];

  const families = unique(['ipv4' as const, ...rules.flatMap(({ peer }) => peer.cidr?.family ?? [])]);
  const openEntries = rules.filter((entry) => entry.direction === 'out' && entry.allows && matchesEverything(entry));
  const open =
    owners.length === 0
      ? openEntries.map(({ peer }) => ({ cidr: peer.cidr, ports: ephemeralPorts }))
      : owners
          .filter(({ allowAllOutbound }) => allowAllOutbound)
          .flatMap((owner) =>
            openFamiliesOf(owner).map((family) => ({ cidr: ANYWHERE[family], ports: owner.ephemeralPorts })),
          );
  // Where the flows cannot be judged, each entry for replies at least has to hold all ephemeral ports.
  const replies = hasRole
    ? []
    : rules.filter((entry) => hasPorts(entry.traffic) && isForReplies(entry, ephemeralPorts));
  return [
    ...families.flatMap((family) => needsOfPathMtu(family).flatMap((need) => check(need, ANYWHERE[family], 'pathMtu'))),
    ...open.flatMap(({ cidr, ports }) =>
      needsOfOpenOutbound(ports).flatMap((need) =>
        check(need, cidr, need.isReply ? 'openOutboundReplies' : 'openOutbound'),
      ),
    ),
    ...replies.flatMap(({ direction, traffic: { protocol }, peer }) =>
      check({ direction, traffic: { ...ephemeralPorts, protocol }, isReply: true }, peer.cidr, 'replies'),
    ),
  ];
}

function unknownsAbout(
  acl: Acl,
  { subnet, ranges, addresses, inside, maybeInside, owners }: InhabitedSubnet,
): Finding[] {
  const about = { kind: 'unknown', resources: [acl], at: acl.at } as const;
  const name = subnet.name.text;
  if (inside.length > 0 && owners.length === 0 && (!addresses || ranges.some(({ cidr }) => !cidr)))
    return [{ ...about, parties: inside, cause: { type: 'subnetRangeUnknown', subnet: name } }];
  if (maybeInside.length === 0) return [];
  return [
    {
      ...about,
      parties: maybeInside,
      cause: { type: 'rolesMayBeInSubnet', subnet: name, hasRange: addresses !== undefined },
    },
  ];
}
