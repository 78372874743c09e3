// The flows that the network ACLs block, and the entries that no flow needs.
import type { Acl } from '../../inventory/inventory';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { DIRECTIONS } from '../../model/traffic';
import { distinct, type Finding, incompleteFindings, type Note } from '../finding';
import { isPartial, type PlacedFirewall } from '../placing/placed-firewall';
import { hasConstructsGroups } from '../placing/tagged-groups';
import { basicsOf, openOutboundOf } from './basics';
import { type Blockage, blockagesOf, blockagesOfNeed, tenanciesOf } from './blockages';
import { blockedFinding } from './blocked';
import { byCause } from './causes';
import { AclDoubts } from './doubts';
import { fractionGeneratedByLibrary, isComplete, isLeftToGroups } from './entries';
import { excessIn } from './excess';
import { AclFilter } from './filter';
import type { Requirement } from './needs';
import { NewEntries } from './new-entries';
import { type Residents, residentsOf } from './residents';
import { type InhabitedSubnet, type JudgedAcl, judgedAcls } from './subnets';

export interface AclVerdict {
  /** One for each ACL and cause. */
  readonly findings: readonly Finding[];
  readonly notes: readonly Note[];
  /** Those that filter a role's traffic. */
  readonly judged: readonly Acl[];
}

export function judgeAcls(firewall: PlacedFirewall): AclVerdict {
  const acls = judgedAcls(firewall);
  const doubts = new AclDoubts(firewall);
  const trustsConstruct = firewall.clusters.every((placed) => isPartial(placed.cluster) && hasConstructsGroups(placed));
  const toRead = new Set(acls.filter((judged) => trustsConstruct && showsItsRoles(judged)));
  const residents = residentsOf(firewall, [...toRead]);
  const findings = acls.flatMap((judged) => {
    const judge = new AclJudge(firewall, judged, doubts);
    return toRead.has(judged) ? judge.findingsWith(residents.get(judged)) : judge.findings();
  });
  return {
    findings: [...findings, ...doubts.findings()],
    notes: residents.size > 0 ? [noteOn(residents)] : [],
    judged: acls.filter((judged) => judged.hasRole || toRead.has(judged)).map(({ acl }) => acl),
  };
}

/** A construct wrote all its entries, and the flags give its subnets to no role. */
function showsItsRoles({ acl, subnets }: JudgedAcl): boolean {
  const ofRoles = subnets.flatMap(({ presences }) => presences).filter(({ party }) => party.isRole);
  return (
    ofRoles.length > 0 && ofRoles.every(({ evidence }) => evidence !== 'given') && fractionGeneratedByLibrary(acl) === 1
  );
}

function noteOn(residents: ReadonlyMap<JudgedAcl, Residents>): Note {
  const byRoles = groupBy(residents, ([, { roles, isAnyOf }]) =>
    JSON.stringify([isAnyOf, roles.map(({ name }) => name)]),
  );
  const homes = [...byRoles.values()].map((alike) => {
    const { roles, isAnyOf } = alike[0][1];
    return { roles, isAnyOf, acls: alike.map(([{ acl }]) => acl) };
  });
  return { type: 'assumedAclRoles', homes };
}

class AclJudge {
  private readonly filter: AclFilter;
  private readonly newEntries: NewEntries;
  private readonly basics: readonly Requirement[];
  private readonly mayLackEntries: boolean;
  private readonly incomplete: readonly Finding[];

  public constructor(
    private readonly firewall: PlacedFirewall,
    private readonly judged: JudgedAcl,
    private readonly doubts: AclDoubts,
  ) {
    const { acl, parties } = judged;
    this.filter = AclFilter.of(acl.rules);
    this.newEntries = new NewEntries(acl, this.filter, parties[0].cluster);
    this.basics = basicsOf(judged);
    this.mayLackEntries = !isComplete(acl) || doubts.mayHaveMoreEntries(acl) || firewall.inventory.mayLackRules;
    this.incomplete = distinct(incompleteFindings(acl, parties));
  }

  public findings(): Finding[] {
    const { firewall, judged, newEntries } = this;
    // Whoever narrows an entry should keep the replies to open outbound, though they are no flow.
    const toKeep = [...this.basics, ...(judged.owners.length === 0 ? openOutboundOf(judged) : [])];
    return [
      ...this.blockedFindings(this.blockagesWith(this.filter, this.basics)),
      ...(judged.hasRole
        ? excessIn(firewall, judged, (filter) => this.blockagesWith(filter, toKeep), newEntries, this.mayLackEntries)
        : []),
      ...(judged.acl.isDescribed ? [...this.unknownRanges(), ...this.unknownTenants()] : []),
      ...this.incomplete,
    ];
  }

  /** For a construct's ACL. Without `residents`, its entries are not what a construct writes for any roles. */
  public findingsWith(residents: Residents | undefined): Finding[] {
    const { acl, parties, subnets } = this.judged;
    const blocked = this.blockedFindings(
      this.blockagesWith(this.filter, this.basics).filter(({ need }) => !need.far.isVague),
    );
    if (residents || blocked.length > 0) return [...blocked, ...this.incomplete];
    const cause = { type: 'changedAcl', subnet: subnets[0].subnet.name.text } as const;
    const roles = parties.filter(({ isRole }) => isRole);
    return [{ kind: 'unknown', resources: [acl], parties: roles, cause, at: acl.at }, ...this.incomplete];
  }

  private blockagesWith(filter: AclFilter, basics: readonly Requirement[]): Blockage[] {
    const homes = this.judged.subnets.filter(({ addresses }) => addresses);
    const withDoubts = homes.map((home) => ({ home, doubt: this.doubts.about(home.subnet) }));
    const ofFlows = [...groupBy(withDoubts, ({ doubt }) => JSON.stringify(doubt)).values()].flatMap((alike) =>
      tenanciesOf(
        alike.map(({ home }) => home),
        ({ inside }) => inside,
      ).flatMap((tenancy) => blockagesOf(this.firewall, filter, { ...tenancy, doubt: alike[0].doubt })),
    );
    return [...ofFlows, ...basics.flatMap((need) => blockagesOfNeed(filter, need)).filter(({ doubt }) => !doubt)];
  }

  /** That the files lack entries is a finding already. Beside it, only the entries that they do have count. */
  private blockedFindings(blockages: readonly Blockage[]): Finding[] {
    const { acl, parties } = this.judged;
    const counted = this.mayLackEntries
      ? blockages
          .filter(({ need, deniedBy }) => need.end && deniedBy)
          .map((each): Blockage => ({ ...each, doubt: each.doubt ?? { type: 'rulesIncomplete' } }))
      : blockages;
    return byCause(counted).map((alike) => blockedFinding(acl, parties, alike, this.newEntries));
  }

  private unknownRanges(): Finding[] {
    const homes = this.judged.subnets.filter(
      ({ inside, owners, addresses, ranges }) =>
        inside.length > 0 && owners.length === 0 && (!addresses || ranges.some(({ cidr }) => !cidr)),
    );
    if (!this.matters(homes, ({ inside }) => inside)) return [];
    const parties = unique(homes.flatMap(({ inside }) => inside));
    return [{ ...this.unknown(), parties, cause: { type: 'subnetRangeUnknown', ...namesOf(homes) } }];
  }

  private unknownTenants(): Finding[] {
    const homes = this.judged.subnets.filter(({ maybeInside }) => maybeInside.length > 0);
    if (!this.matters(homes, ({ maybeInside }) => maybeInside)) return [];
    const wideRanges = homes.flatMap(({ presences, inside }) =>
      presences.flatMap(({ party, around: range }) => (range ? { party, range, holds: inside } : [])),
    );
    const cause = {
      type: 'rolesMayBeInSubnet',
      ...namesOf(homes),
      hasRange: homes.every(({ addresses }) => addresses),
      wideRanges: uniqueBy(wideRanges, ({ party }) => `${party.cluster.path} ${party.name}`),
    } as const;
    return [{ ...this.unknown(), parties: unique(homes.flatMap(({ maybeInside }) => maybeInside)), cause }];
  }

  /** Whether the ACL could have a finding because these parties are in these subnets. */
  private matters(homes: readonly InhabitedSubnet[], partiesOf: Parameters<typeof tenanciesOf>[1]): boolean {
    const { acl, hasRole } = this.judged;
    const hasEntriesToExplain = DIRECTIONS.some((direction) => !isLeftToGroups(acl, direction));
    return tenanciesOf(homes, partiesOf).some(
      (tenancy) =>
        (hasEntriesToExplain && (hasRole || tenancy.party.isRole)) ||
        blockagesOf(this.firewall, this.filter, tenancy).length > 0,
    );
  }

  private unknown(): Pick<Finding, 'kind' | 'resources' | 'at'> {
    const { acl } = this.judged;
    return { kind: 'unknown', resources: [acl], at: acl.at };
  }
}

function namesOf(homes: readonly InhabitedSubnet[]): { subnet: string; otherSubnets: string[] } {
  const [subnet, ...otherSubnets] = homes.map((home) => home.subnet.name.text);
  return { subnet, otherSubnets };
}
