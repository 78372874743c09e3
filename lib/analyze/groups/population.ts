// Who has each security group, and who lives at each address.
import type { Field } from '../../files/field';
import { type Name, SecurityGroup } from '../../inventory/inventory';
import type { Machine } from '../../inventory/machines';
import { groupBy, unique } from '../../model/collections';
import { joined, without } from '../../model/spans';
import { addressesOfMachine } from '../addresses';
import { type Addresses, addressesOf } from '../packets';
import { groupNamesOf } from '../placing/machine-kinds';
import { defaultRangesOf } from '../placing/omitted';
import {
  type FlowEnd,
  flowEndsAt,
  type MachineKind,
  type PlacedFirewall,
  type PlacedParty,
  roleGroupsOf,
} from '../placing/placed-firewall';

/** Machines that a rule may allow: a kind of the cluster's, or one stranger, which is no party. */
export interface Occupant extends MachineKind {
  /** Absent where they are not known. */
  readonly addresses?: Addresses;
  /** The ends of its parties' flows. */
  readonly ends: readonly FlowEnd[];
}

const POPULATIONS = new WeakMap<PlacedFirewall['kinds'], Population>();

export class Population {
  public static of(firewall: PlacedFirewall): Population {
    const population = POPULATIONS.get(firewall.kinds) ?? new Population(firewall);
    POPULATIONS.set(firewall.kinds, population);
    return population;
  }

  public readonly kinds: readonly Occupant[];
  /** Those in the roles' VPCs, or in one that is not known. Other VPCs may use the same addresses. */
  public readonly neighbours: readonly Occupant[];
  /** The neighbours that are load balancers, and no party. */
  public readonly otherBalancers: readonly Occupant[];
  /** Those of the neighbours that may be a party. */
  public readonly undecidedAddresses: Addresses;
  private readonly byGroup: ReadonlyMap<string, readonly { readonly occupant: Occupant }[]>;
  private readonly groups: Map<string, SecurityGroup>;
  private readonly byAddress = new Map<PlacedParty, Addresses>();

  private constructor(private readonly firewall: PlacedFirewall) {
    const { inventory, parties } = firewall;
    this.groups = new Map(parties.flatMap(({ groups }) => groups).map((group) => [group.name.key, group]));
    const vpcs = unique(roleGroupsOf(firewall).map(({ vpc }) => (vpc?.isResolved ? vpc.key : undefined)));
    const isNearby = (machine: Machine): boolean => {
      const vpc = this.vpcOf(machine);
      return !vpc?.isResolved || vpcs.includes(undefined) || vpcs.includes(vpc.key);
    };
    const nearby = [...firewall.kinds.flatMap(({ machines }) => machines), ...firewall.strangers].filter(isNearby);
    const taken = joined(nearby.flatMap((machine) => addressesOfMachine(inventory, machine)?.fixed ?? []));
    const occupantOf = (kind: MachineKind): Occupant => ({
      ...kind,
      addresses: this.addressesOf(kind, taken),
      ends: kind.parties.flatMap((party) => flowEndsAt(firewall, party)),
    });

    this.kinds = firewall.kinds.map(occupantOf);
    const strangers = firewall.strangers.map((machine) =>
      occupantOf({ names: machine.groups, parties: [], machines: [machine] }),
    );
    this.neighbours = [...this.kinds, ...strangers.filter(({ machines }) => isNearby(machines[0]))];
    this.otherBalancers = this.neighbours.filter(
      ({ parties: own, machines }) => own.length === 0 && machines[0].carrier.kind === 'loadBalancer',
    );
    this.undecidedAddresses = joined(
      this.neighbours.flatMap((each) => (this.mayBeAParty(each) && each.addresses) || []),
    );
    this.byGroup = groupBy(
      [...this.kinds, ...strangers].flatMap((occupant) => occupant.names.map(({ key }) => ({ key, occupant }))),
      ({ key }) => key,
    );
  }

  public kindsWith({ key }: Name): Occupant[] {
    return this.occupantsWith(key).filter(({ parties }) => parties.length > 0);
  }

  public strangersWith({ key }: Name): Occupant[] {
    return this.occupantsWith(key).filter(({ parties }) => parties.length === 0);
  }

  /** A stranger with a group that is not known, and may be a party's. */
  public mayBeAParty({ parties, names }: Occupant): boolean {
    const mayBeNamed = (name: Name): boolean =>
      this.firewall.parties.some(({ groups }) => groups.some((group) => name.mayBe(group.name)));
    return parties.length === 0 && names.some((name) => !name.isResolved && mayBeNamed(name));
  }

  /** Whether the user named it as a party's group. */
  public isNamed({ key }: Name): boolean {
    return this.firewall.parties.some(({ keys }) => keys.has(key));
  }

  /** A group that a machine has. It is undescribed if the files say nothing else of it. */
  public groupCalled(name: Name, at: Field): SecurityGroup {
    const group = this.groups.get(name.key) ?? this.firewall.inventory.groups.find(name) ?? new SecurityGroup(name, at);
    this.groups.set(name.key, group);
    return group;
  }

  /** Whoever has one of these is the party. Its other addresses only say where the machines with its groups live. */
  public addressesThatMake(party: PlacedParty): Addresses {
    const { inventory } = this.firewall;
    let addresses = this.byAddress.get(party);
    if (!addresses) {
      const ungrouped = party.members.filter((member) => groupNamesOf(member, inventory).length === 0);
      const defaults = addressesOf(defaultRangesOf(party));
      addresses = joined([...ungrouped.flatMap((member) => member.addresses ?? []), ...defaults]);
      this.byAddress.set(party, addresses);
    }
    return addresses;
  }

  public vpcOf({ carrier, interfaces, groups }: Machine): Name | undefined {
    const { inventory } = this.firewall;
    const resources = [
      ...interfaces.flatMap(({ subnets }) => subnets.map((name) => inventory.subnets.find(name))),
      ...groups.map((name) => inventory.groups.find(name)),
    ];
    return carrier.vpc ?? resources.find((resource) => resource?.vpc)?.vpc;
  }

  private occupantsWith(key: string): Occupant[] {
    return this.byGroup.get(key)?.map(({ occupant }) => occupant) ?? [];
  }

  /** `taken` are the addresses that some machine keeps, and that no other can get. */
  private addressesOf({ names, parties, machines }: MachineKind, taken: Addresses): Addresses | undefined {
    const ofMachines = machines.map((machine) => addressesOfMachine(this.firewall.inventory, machine));
    const known = ofMachines.flatMap((own) =>
      own ? [...own.fixed, ...without(without(own.all, own.fixed), taken)] : [],
    );
    if (machines.length > 0 && !ofMachines.includes(undefined)) return joined(known);
    const keys = new Set(names.map(({ key }) => key));
    const homes = parties
      .flatMap(({ members }) => members)
      .filter((member) => member.names.some(({ key }) => keys.has(key)))
      .flatMap(({ addresses }) => addresses ?? []);
    return homes.length > 0 ? joined([...known, ...without(joined(homes), taken)]) : undefined;
  }
}
