// Flags need not say where the roles are. The entries that a construct wrote then show which roles live behind an ACL.
import type { Rule } from '../../inventory/inventory';
import { type AclNeed, needsOfFlow, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { ANYWHERE, FAMILIES, type Family } from '../../model/cidr';
import { isRequired, leavesSubnet } from '../../model/cluster';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { ruleDescription } from '../../model/description';
import { common, without } from '../../model/spans';
import { ALL_TRAFFIC, covers, DIRECTIONS, trafficKey } from '../../model/traffic';
import { blockedPart } from '../evaluate';
import { opensOutbound } from '../groups/unexplained';
import { type Addresses, addressesOf, cidrsOf, type PacketSet, packetSetOf, packetsOf } from '../packets';
import {
  type FlowEnd,
  flowEndsAt,
  judgedGroupsOf,
  type PlacedFirewall,
  type PlacedParty,
  trafficsFor,
} from '../placing/placed-firewall';
import { isMadeByConstruct } from '../placing/tagged-groups';
import { unionOf, withoutAll } from '../unions';
import { AclFilter } from './filter';
import { endsBehindAcl, needsOfEnd } from './needs';
import { isOfCluster } from './presence';
import type { JudgedAcl } from './subnets';

/** Those without which some entry has no purpose or, if there are none, those of which any one would do. */
export interface Residents {
  readonly roles: readonly PlacedParty[];
  readonly isAnyOf: boolean;
}

/** What the flows between two parties need of the near one's ACL, in one family. */
interface Link {
  readonly near?: PlacedParty;
  readonly far?: PlacedParty;
  readonly family: Family;
  readonly required: readonly AclNeed[];
  /** With those that only some clusters have. */
  readonly all: readonly AclNeed[];
}

interface Reading extends Residents {
  readonly judged: JudgedAcl;
  readonly own?: Addresses;
  /** The roles whose security groups' rules the ACL lets pass. */
  readonly fitting: readonly PlacedParty[];
  /** The addresses with which all of a link's flows pass. */
  readonly open: ReadonlyMap<Link, Addresses>;
}

type Demand = AclNeed & { readonly addresses: Addresses };

/** It has no entry for an ACL whose entries are not all that a construct writes for some roles. */
export function residentsOf(firewall: PlacedFirewall, acls: readonly JudgedAcl[]): Map<JudgedAcl, Residents> {
  if (acls.length === 0) return new Map();
  const roles = firewall.parties.filter((party) => party.isRole && judgedGroupsOf(party).length > 0);
  const demands = new Map(roles.map((role) => [role, demandsOfGroups(firewall, role)]));
  const links = linksOf(firewall);
  const readings = acls.flatMap((judged) => read(judged, demands, links) ?? []);

  const isHomeless = (role: PlacedParty): boolean =>
    role.addresses.length === 0 && !readings.some(({ fitting }) => fitting.includes(role));
  if (readings.length === acls.length && roles.some(isHomeless)) return new Map();

  const byRoles = groupBy(readings, (each) => JSON.stringify([each.isAnyOf, each.roles.map(({ name }) => name)]));
  const neighbours = [...byRoles.values()].map((alike) => ({
    alike,
    addresses: unionOf(alike.map(({ own = [] }) => own)),
  }));
  const reachesAll = (reading: Reading): boolean =>
    neighbours.every(({ alike, addresses }) => {
      if (alike.every((each) => each === reading)) return true;
      const open = openBetween(reading, alike[0]);
      return open.length > 0 && withoutAll(addresses, [open, reading.own ?? []]).length === 0;
    });
  return new Map(readings.filter(reachesAll).map((reading) => [reading.judged, reading]));
}

function read(
  judged: JudgedAcl,
  demands: ReadonlyMap<PlacedParty, readonly Demand[]>,
  links: readonly Link[],
): Reading | undefined {
  const filter = AclFilter.of(judged.acl.rules);
  const own = judged.subnets.length === 1 ? judged.subnets[0].addresses : undefined;
  const passes = ({ direction, traffic, addresses }: Demand): boolean =>
    withoutAll(addresses, [filter.passing(direction, traffic), own ?? []]).length === 0;
  const fitting = [...demands].filter(([, ofRole]) => ofRole.every(passes)).map(([role]) => role);
  const openFor = ({ family, required }: Link): Addresses =>
    required.reduce(
      (all, need) => common(all, filter.passing(need.direction, need.traffic)),
      addressesOf([ANYWHERE[family]]),
    );
  const open = new Map(links.map((link) => [link, openFor(link)]));

  const explainsAll = (roles: readonly PlacedParty[]): boolean => {
    const purposes = [...open]
      .filter(([{ near }, addresses]) => addresses.length > 0 && (!near?.isRole || roles.includes(near)))
      .flatMap(([{ all }, addresses]) => all.map((need) => ({ ...need, packets: packetsOf(need.traffic), addresses })));
    const restOf = (entry: Rule): PacketSet[] =>
      blockedPart(
        packetSetOf(entry),
        purposes.filter(({ direction }) => direction === entry.direction),
      );
    const rests = judged.acl.rules.map((entry) => ({
      entry,
      addresses: without(unionOf(restOf(entry).map(({ addresses }) => addresses)), own ?? []),
    }));
    // A construct's entry holds the subnet's own range only where that merges with a neighbour's.
    const stray = cidrsOf(unionOf(rests.map(({ addresses }) => addresses)));
    const mayBeOwn =
      !own &&
      unique(stray.map(({ family }) => family)).length === stray.length &&
      rests.every(({ entry, addresses }) => without(packetSetOf(entry).addresses, addresses).length > 0);
    return stray.length === 0 || mayBeOwn;
  };
  if (fitting.length === 0 || !explainsAll(fitting)) return undefined;
  const needed = fitting.filter((role) => !explainsAll(fitting.filter((each) => each !== role)));
  return { judged, own, fitting, open, roles: needed.length > 0 ? needed : fitting, isAnyOf: needed.length === 0 };
}

/** The addresses with which the roles behind one ACL can have all their flows with the roles behind another. */
function openBetween(here: Reading, there: Residents): Addresses {
  const combined = ({ roles, isAnyOf }: Residents, openFor: (role: PlacedParty) => Addresses): Addresses =>
    isAnyOf ? unionOf(roles.map(openFor)) : roles.map(openFor).reduce((a, b) => common(a, b));
  return combined(here, (near) =>
    combined(there, (far) => {
      const own = [...here.open].filter(([link]) => link.near === near && link.far === far);
      return own.length > 0 ? unionOf(own.map(([, addresses]) => addresses)) : addressesOf(Object.values(ANYWHERE));
    }),
  );
}

/** With path MTU, open outbound and `openAclsWithinCluster`, which are no party's. */
function linksOf(firewall: PlacedFirewall): Link[] {
  const { ephemeralPorts } = firewall.clusters[0].cluster;
  const distinct = (needs: readonly AclNeed[]): AclNeed[] => uniqueBy(needs, keyOf);
  return FAMILIES.flatMap((family) => {
    const needsOf = (ends: readonly FlowEnd[]): AclNeed[] =>
      distinct(ends.flatMap((end) => needsOfEnd(end, family, ephemeralPorts)));
    const ofFlows = firewall.parties
      .filter((party) => isOfCluster(firewall, party))
      .flatMap((near) =>
        [...groupBy(endsBehindAcl(firewall, near), ({ far }) => far)].map(([far, ends]): Link => {
          const required = ends.filter(({ flow }) => isRequired(near.cluster, flow));
          return { near, far, family, required: needsOf(required.length > 0 ? required : ends), all: needsOf(ends) };
        }),
      );
    const allTraffic = DIRECTIONS.map((direction) => ({ direction, traffic: ALL_TRAFFIC, isReply: false }));
    const others = [needsOfPathMtu(family), needsOfOpenOutbound(ephemeralPorts), allTraffic];
    return [...ofFlows, ...others.map((all) => ({ family, required: all, all }))];
  });
}

/** What a construct allowed in a role's group to or from a range, it allowed in the role's ACLs too. */
function demandsOfGroups(firewall: PlacedFirewall, role: PlacedParty): Demand[] {
  const { ephemeralPorts } = role.cluster;
  const rules = judgedGroupsOf(role)
    .filter(isMadeByConstruct)
    .flatMap((group) => group.rules);
  const all = rules.flatMap((rule) => {
    const {
      direction,
      traffic,
      description = '',
      peer: { cidr },
    } = rule;
    if (!cidr) return [];
    const flows = flowEndsAt(firewall, role)
      .filter((end) => end.direction === direction && ruleDescription(end.flow.purpose) === description)
      .map(({ flow }) => flow)
      .filter((flow) => trafficsFor(flow, cidr.family).some((each) => covers(each, traffic)));
    const oneWay = flows.some((flow) => flow.oneWay);
    const ofFlow =
      flows.length > 0 && flows.every(leavesSubnet) ? needsOfFlow(traffic, direction, { oneWay, ephemeralPorts }) : [];
    return (opensOutbound(rule) ? needsOfOpenOutbound(ephemeralPorts, traffic) : ofFlow).map((need) => ({
      need,
      cidr,
    }));
  });
  return [...groupBy(all, ({ need }) => keyOf(need)).values()].map((alike) => ({
    ...alike[0].need,
    addresses: addressesOf(alike.map(({ cidr }) => cidr)),
  }));
}

function keyOf({ direction, traffic }: AclNeed): string {
  return `${direction} ${trafficKey(traffic)}`;
}
