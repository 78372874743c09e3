// Which of an inventory's groups may be on a cluster's nodes.
import { HTTPS, KUBELET } from '../catalog/common';
import type { Inventory, SecurityGroup } from '../inventory/inventory';
import { canBeRole, type Machine, machinesOf } from '../inventory/machines';
import { groupBy, unique } from '../model/collections';
import { covers } from '../model/traffic';
import { type Clues, cluesOfGroup, cluesOfMachine, stemOf } from './clues';
import type { Evidence } from './discovery';
import {
  API_TRAFFIC,
  CONTROL_TRAFFIC,
  hasOwnPortBesideApi,
  inboundOf,
  isAbout,
  isOpenToWorld,
  NODE_TRAFFIC,
} from './ports';
import { type Kind, MANAGED_PLATFORMS } from './signs';

/** `node`: its rules or tags are those of a node's group. `named`: only its name suggests it, as `web-server` does. */
export type Standing = 'node' | 'named' | 'none';

export class Survey {
  private readonly clues = new Map<SecurityGroup | Machine, Clues>();
  private readonly standings = new Map<SecurityGroup, Standing>();
  private readonly stems = new Map<SecurityGroup, string>();
  private readonly nodes = new Map<SecurityGroup, readonly Machine[]>();
  private readonly carrying: ReadonlyMap<string, readonly { readonly machine: Machine }[]>;

  public constructor(public readonly inventory: Inventory) {
    const pairs = machinesOf(inventory).flatMap((machine) => machine.groups.map(({ key }) => ({ key, machine })));
    this.carrying = groupBy(pairs, ({ key }) => key);
  }

  /** The groups whose standing is not `none`. */
  public candidates(): SecurityGroup[] {
    return this.inventory.groups.all.filter((group) => this.standingOf(group) !== 'none');
  }

  public standingOf(group: SecurityGroup): Standing {
    return remembered(this.standings, group, () => this.judge(group));
  }

  public stemOf(group: SecurityGroup): string {
    return remembered(this.stems, group, () => stemOf(group));
  }

  public cluesOf(subject: SecurityGroup | Machine): Clues {
    return remembered(this.clues, subject, () =>
      'carrier' in subject ? cluesOfMachine(subject) : cluesOfGroup(subject),
    );
  }

  /** Its own, and then those of its machines. */
  public allCluesOf(group: SecurityGroup): Clues[] {
    return [group, ...this.nodesWith(group)].map((each) => this.cluesOf(each));
  }

  public kindOf(subject: SecurityGroup | Machine): Kind | undefined {
    return this.cluesOf(subject).kind?.value;
  }

  /** By its own tags, or by those of its machines if they agree. */
  public clusterNameOf(group: SecurityGroup): string | undefined {
    const [own, ...ofMachines] = this.allCluesOf(group).map(({ cluster }) => cluster);
    const names = unique(ofMachines.filter((name) => name !== undefined));
    return own ?? (names.length === 1 ? names[0] : undefined);
  }

  /** The machines that have the group, and that may be a cluster's. */
  public nodesWith(group: SecurityGroup): readonly Machine[] {
    return remembered(this.nodes, group, () =>
      this.machinesWith(group).filter((machine) => canBeRole(machine) && !isOutside(this.kindOf(machine))),
    );
  }

  public isCarried({ name }: SecurityGroup): boolean {
    return this.carrying.has(name.key);
  }

  public groupsOf({ groups }: Machine): SecurityGroup[] {
    return groups.flatMap((name) => this.inventory.groups.find(name) ?? []);
  }

  /** The other groups that its inbound rules name. */
  public sourcesOf(group: SecurityGroup): SecurityGroup[] {
    const peers = inboundOf(group).flatMap(({ peer }) => this.inventory.groups.find(peer.name) ?? []);
    return unique(peers).filter((peer) => peer !== group);
  }

  /** On EKS and ROSA, "the cluster" means the control plane. */
  public isManagedControlPlane(group: SecurityGroup): boolean {
    const { kind, named } = this.cluesOf(group);
    return (
      (kind?.value === 'shared' || kind?.value === 'control') &&
      named.some(({ value }) => MANAGED_PLATFORMS.includes(value)) &&
      inboundOf(group).some((rule) => isAbout(rule, HTTPS._traffic) && !isOpenToWorld(rule))
    );
  }

  /** The load balancers that have the group. */
  public balancersWith(group: SecurityGroup): Machine[] {
    return this.machinesWith(group).filter(({ carrier }) => carrier.kind === 'loadBalancer');
  }

  /** Why it is taken for a load balancer's group, if it is. */
  public asBalancer(group: SecurityGroup): Evidence | undefined {
    const balancer = this.balancersWith(group).at(0);
    if (balancer) return { type: 'carrier', on: balancer.carrier };
    const { kind } = this.cluesOf(group);
    return kind?.value === 'balancer' && this.nodesWith(group).length === 0 ? kind.evidence[0] : undefined;
  }

  private machinesWith({ name }: SecurityGroup): Machine[] {
    return (this.carrying.get(name.key) ?? []).map(({ machine }) => machine);
  }

  /** As a VPC's default group may be: it is on one cluster's nodes, beside their own, and on unrelated machines too. */
  private isAccountWide(group: SecurityGroup): boolean {
    const { kubernetes, kind } = this.cluesOf(group);
    if (kubernetes || (kind && kind.value !== 'shared')) return false;
    const machines = this.nodesWith(group);
    const tagged = machines.filter((machine) => this.clusterTagOf(machine) !== undefined);
    const isMixed = unique(machines.map((machine) => this.clusterTagOf(machine))).length > 1;
    const hasOwn = (machine: Machine): boolean =>
      this.groupsOf(machine).some((each) => each !== group && inboundOf(each).length > 0);
    return isMixed && tagged.every(hasOwn);
  }

  private clusterTagOf(machine: Machine): string | undefined {
    return [machine, ...this.groupsOf(machine)].map((each) => this.cluesOf(each).cluster).find(Boolean);
  }

  private judge(group: SecurityGroup): Standing {
    const clues = this.allCluesOf(group);
    const [{ role, kind }] = clues;
    if (role) return 'node';
    if (this.isAccountWide(group)) return 'none';
    if (clues.some(({ certain }) => certain.length > 0)) return 'node';
    const hasOnlyOthers = this.machinesWith(group).length > 0 && clues.length === 1;
    const hasKind = clues.some((each) => each.kind && !isOutside(each.kind.value) && each.kind.value !== 'shared');
    // An expression that is not understood may stand for any group.
    if (!group.isDescribed && !(group.hasRules && hasKind)) return 'none';
    const rules = inboundOf(group);
    if (rules.some((rule) => isAbout(rule, ...NODE_TRAFFIC)) || this.isManagedControlPlane(group)) return 'node';
    // It makes no machine a node, whatever that is called.
    if (rules.length === 0 && group.gaps.length === 0 && !kind) return 'none';
    if (hasOnlyOthers || (isOutside(kind?.value) && clues.length === 1)) return 'none';
    if (rules.some((rule) => isAbout(rule, API_TRAFFIC))) return 'node';
    // Other software has these ports too.
    if (hasKind ? rules.some((rule) => isAbout(rule, ...CONTROL_TRAFFIC)) : hasOwnPortBesideApi(group)) return 'node';

    const isOfKubernetes = clues.some(({ kubernetes }) => kubernetes);
    const isWide = rules.some(({ traffic }) => covers(traffic, KUBELET._traffic));
    if (hasKind ? isOfKubernetes || isWide : isOfKubernetes && isWide) return 'node';
    return hasKind || (kind && (isOfKubernetes || isWide)) ? 'named' : 'none';
  }
}

export function isOutside(kind: Kind | undefined): boolean {
  return kind === 'balancer' || kind === 'outsider';
}

export function isControl(kind: Kind | undefined): boolean {
  return kind === 'control' || kind === 'server' || kind === 'etcd';
}

function remembered<K, V>(known: Map<K, V>, key: K, workOut: () => V): V {
  const value = known.get(key) ?? workOut();
  known.set(key, value);
  return value;
}
