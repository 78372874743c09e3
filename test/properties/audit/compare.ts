// Holds the findings of `check` against the evaluator's packets, both ways.
import { findingLine } from '../../support/command';
import { matches, protocolNumber } from '../../support/packets';
import { Evaluator, type Witness } from './evaluator';
import type { Written } from './formats/common';
import { addressOf } from './formats/terraform';
import { partiesOf } from './hosts';
import { aclsOf, ALL, hasPorts, ICMP, isRange, rolesOf, type World } from './world';

const WAYS = { in: 'ingress', out: 'egress' };

export class Judgement {
  public readonly evaluator: Evaluator;
  public readonly witnesses: Record<'missing' | 'excess', Witness[]>;

  public constructor(private readonly world: World) {
    this.evaluator = new Evaluator(world);
    this.witnesses = { missing: this.evaluator.stopped(), excess: this.evaluator.leaked() };
  }

  /** The kinds of finding that the world must have. */
  public get kinds() {
    return Object.keys(this.witnesses).filter((kind) => this.witnesses[kind].some((each) => !each.isTolerated));
  }

  /** Each way in which the findings and the packets disagree, in words. */
  public disagreements(findings: any[], written: Written): string[] {
    const named = findings.map((finding) => ({ ...finding, filter: this.worldName(finding.group, written) }));
    const unknowns = named.filter(({ kind }) => kind === 'unknown');
    const needless = unknowns.filter((finding) => !this.isAboutHalfANode(finding));
    const unwitnessed = named.filter(
      (finding) =>
        finding.kind !== 'unknown' &&
        !this.witnesses[finding.kind].some((each) => isAt(finding, each) && this.shows(each, finding, written)),
    );
    // Each rule that leaks needs its own finding. One finding may stand for several flows that a filter stops.
    const reports = (finding: any, each: Witness) =>
      isAt(finding, each) && (each.peer === undefined || this.shows(each, finding, written));
    const unreported = Object.entries(this.witnesses).flatMap(([kind, witnesses]) =>
      witnesses
        .filter(
          (each) => !each.isTolerated && !named.some((finding) => finding.kind === kind && reports(finding, each)),
        )
        .slice(0, 1)
        .map((each) => `not reported as ${kind}: ${witnessLine(each)}`),
    );
    const said = (finding: any) => `${findingLine(finding)}: ${finding.message}`;
    return [
      ...unwitnessed.map((finding) => `no packet shows ${said(finding)}`),
      ...(written.isVague && unknowns.length > 0
        ? []
        : [...unreported, ...needless.map((finding) => `the files can tell ${said(finding)}`)]),
    ];
  }

  /** An instance with only some of a role's groups may be meant for a node, and no file can tell. */
  private isAboutHalfANode({ filter, direction }: any) {
    const { cluster, machines } = this.world;
    const isOfRole = rolesOf(cluster).some((role) => cluster.parties[role].groups?.includes(filter));
    const strangers = machines.filter((machine) => partiesOf(cluster, machine).length === 0);
    return direction === null && isOfRole && strangers.some(({ groups }) => groups.includes(filter));
  }

  /** Whether one of its packets is within the finding's ports, and its far end is the finding's peer. */
  private shows({ packets, far }: Witness, finding: any, written: Written) {
    const protocol = finding.protocol === null ? ALL : protocolNumber(finding);
    const hasNumbers = hasPorts({ protocol }) || protocol === ICMP;
    const traffic = { protocol, ...(hasNumbers && { from: finding.fromPort ?? -1, to: finding.toPort ?? -1 }) };
    // The peer of a blocked flow may be a list, or a party's several groups.
    const peer = /^[\da-f.:]+\/\d+$/.test(finding.peer) ? finding.peer : this.worldName(finding.peer, written);
    const isPeer =
      peer === undefined || (finding.kind === 'missing' && !isRange(peer)) || this.evaluator.names(peer, far);
    return isPeer && packets.some((packet) => matches(traffic, packet));
  }

  /** Of Terraform's state, the report gives addresses, although flags may give IDs. */
  private worldName(text: string, { nameOf }: Written) {
    const { world } = this;
    const names = [...world.groups, ...aclsOf(world), ...Object.keys(world.lists)];
    return names.find((name) => text === nameOf(name) || text === addressOf(world, name));
  }
}

/** A finding with no direction is for all the rules that name a group, and let in a stranger who has it. */
function isAt(finding: any, { filters, direction, far, peer }: Witness) {
  if (finding.direction === null) return peer === finding.filter && far.machine && far.members.length === 0;
  return filters.includes(finding.filter) && finding.direction === WAYS[direction];
}

export function witnessLine({ filters, direction, near, far, packets: [{ protocol, port }] }: Witness) {
  const [here, there] = [near, far].map(({ name, address }) => `${name} (${address})`);
  return `protocol ${protocol} port ${port}, at ${filters} of ${here}, ${direction === 'in' ? 'from' : 'to'} ${there}`;
}
