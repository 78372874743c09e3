import { ANYWHERE, FAMILIES } from '../model/cidr';
import { groupBy } from '../model/collections';
import { asSent, replyTo } from '../model/icmp';
import { common, without } from '../model/spans';
import type { Direction, Traffic } from '../model/traffic';
import { type EntryGate, gatesOf, passesAll } from './acl-entries';
import { aclExcess } from './acl-excess';
import { type Cluster, type FlowEnd, trafficsFor } from './cluster';
import { type Finding, opposite } from './finding';
import { constructsShareOf, lackingInOwnAcl } from './own-acls';
import { type Addresses, addressesOf, packetsOf, sift } from './packets';
import type { Acl } from '../inventory/inventory';
import { cidrsOfParty, describeParty, isNobody } from './placement';
import { type Residents, residentsOf } from './residents';
import { CURE_FOR_DOUBT, gapFindings, stopFindings } from './wording';

export interface AclVerdict {
  findings: Finding[];
  /** Those that filter a role's traffic. */
  readonly judged: Acl[];
  /** A construct's own, untouched, in subnets of which nobody said who lives there. */
  readonly skipped: Acl[];
}

export function judgeAcls(cluster: Cluster): AclVerdict {
  const verdict: AclVerdict = { findings: [], judged: [], skipped: [] };
  const inhabited = residentsOf(cluster).filter(({ sure, possible }) => sure.length + possible.length > 0);
  for (const [acl, homes] of groupBy(inhabited, ({ subnet }) => subnet.acl as Acl)) {
    if (passesAll(acl)) continue;
    const judge = new AclJudge(cluster, acl);
    const hasRole = homes.some(({ sure }) => sure.some(({ isRole }) => isRole));
    const share = constructsShareOf(acl);
    const isSkipped = !hasRole && share === 1 && cluster.isConstructed;
    verdict.findings = verdict.findings.concat(
      homes.flatMap((home) => judge.stopsAt(home)),
      hasRole ? aclExcess(cluster, acl, homes) : [],
      share > 1 / 2 ? lackingInOwnAcl(acl, cluster.table.ephemeralPorts, hasRole) : [],
      isSkipped ? [] : homes.flatMap((home) => judge.doubtsAbout(home)),
      gapFindings(acl),
    );
    if (hasRole) verdict.judged.push(acl);
    if (isSkipped) verdict.skipped.push(acl);
  }
  return verdict;
}

class AclJudge {
  private readonly gates: Record<Direction, EntryGate[]>;

  public constructor(
    private readonly cluster: Cluster,
    private readonly acl: Acl,
  ) {
    this.gates = { in: gatesOf(acl, 'in'), out: gatesOf(acl, 'out') };
  }

  /** An ACL remembers nothing, so each flow has to pass one way and its replies the other. */
  public stopsAt(home: Residents): Finding[] {
    const { cluster } = this;
    const { addresses: own, sure } = home;
    if (!own) return [];
    return cluster.ends
      .filter(({ near, flow }) => !flow.nodeLocal && sure.some(({ name }) => name === near))
      .flatMap((end) => {
        const far = cluster.parties.get(end.far);
        if (!far || isNobody(far)) return [];
        const beyond = without(cluster.possibleAddressesOf(far), own);
        return FAMILIES.flatMap((family) => {
          const addresses = common(beyond, addressesOf([ANYWHERE[family]]));
          return trafficsFor(end.flow, family).flatMap((request) => {
            const reply = end.flow.oneWay ? undefined : replyTo(request, cluster.table.ephemeralPorts);
            const back = { ...end, direction: opposite(end.direction) };
            return [
              ...this.stopsOf(home, end, request, addresses, false),
              ...(reply ? this.stopsOf(home, back, reply, addresses, true) : []),
            ];
          });
        });
      });
  }

  public doubtsAbout({ subnet, addresses, sure, possible }: Residents): Finding[] {
    const { name, at } = this.acl;
    const unknown = (summary: string, detail: string): Finding[] => [
      { kind: 'unknown', group: name.text, summary, detail, at },
    ];
    const subject = `${name.text} filters the subnet ${subnet.name.text}`;
    const cureOfRange = 'Add the output of aws ec2 describe-subnets, or give --parameter NAME=VALUE.';
    if (sure.length > 0 && (!addresses || subnet.cidrs.length < subnet.ranges.length)) {
      return unknown(`${subject}, a range of which is not known.`, cureOfRange);
    }
    if (possible.length === 0) return [];
    const roles = possible.map((party) => party.name);
    const cure = 'Say where each role lives: add its subnets or ranges to its --role.';
    return unknown(
      `${subject}, which may or may not hold machines of ${roles.join(', ')}.`,
      addresses ? cure : `${cure} ${cureOfRange}`,
    );
  }

  private stopsOf(
    { subnet }: Residents,
    end: FlowEnd,
    traffic: Traffic,
    addresses: Addresses,
    isReply: boolean,
  ): Finding[] {
    const { acl, cluster } = this;
    const { closed, uncertain, causes } = sift(
      { packets: packetsOf(asSent(traffic)), addresses },
      this.gates[end.direction],
    );
    if (closed.length + uncertain.length === 0) return [];

    const far = cluster.parties.get(end.far);
    const isVague = cluster.addressesOf(end.far).length === 0;
    const subject = `${acl.name.text}, the ACL of ${subnet.name.text},`;
    const peer = far ? describeParty(far) : end.far;
    const stop = {
      filter: acl,
      subject,
      end,
      traffic,
      peer,
      ranges: far && !isVague ? cidrsOfParty(far) : undefined,
      isReply,
    };
    const doubts = [
      isVague && { why: 'their addresses are not known', cure: `Add their subnets or ranges to --role ${end.far}.` },
      subnet.doubt !== undefined && { why: `the association ${subnet.doubt}`, cure: CURE_FOR_DOUBT },
      (!acl.isDescribed || acl.gaps.size > 0) && { why: 'not all of its entries are known', cure: CURE_FOR_DOUBT },
    ];
    return [
      ...stopFindings(stop, closed, doubts.find(Boolean) || undefined),
      ...stopFindings(stop, uncertain, { why: String(causes[0]?.doubt), cure: CURE_FOR_DOUBT }),
    ];
  }
}
