// Follows launch templates and attached interfaces, to what will really run with which security groups.
import { groupBy, unique, uniqueBy } from '../model/collections';
import type { Attachment, Carrier } from './carrier';
import { type Inventory, type Name, unresolvedName } from './inventory';

/** One instance, a set of like instances, an EKS control plane, a load balancer or another service. */
export interface Machine {
  readonly carrier: Carrier;
  /** The launch template and the network interfaces that it is made of. Their names and tags describe it too. */
  readonly parts: readonly Carrier[];
  /** The first is the primary one. */
  readonly interfaces: readonly Attachment[];
  /** Those of all its interfaces. */
  readonly groups: readonly Name[];
}

const MACHINES = new WeakMap<Inventory, readonly Machine[]>();

/** A launch template that nothing in the files uses counts too: an autoscaler may start instances from it. */
export function machinesOf(inventory: Inventory): readonly Machine[] {
  const machines = MACHINES.get(inventory) ?? new Linker(inventory).machines();
  MACHINES.set(inventory, machines);
  return machines;
}

/** Whether it can be one of a cluster's roles. */
export function canBeRole({ carrier }: Machine): boolean {
  return carrier.kind !== 'loadBalancer' && carrier.kind !== 'service';
}

class Linker {
  private readonly all: readonly Carrier[];
  private readonly byAlias: ReadonlyMap<string, readonly { readonly carrier: Carrier }[]>;
  private readonly interfacesByOwner: ReadonlyMap<Carrier | undefined, readonly Carrier[]>;

  public constructor(private readonly inventory: Inventory) {
    this.all = inventory.carriers.all;
    const aliases = this.all.flatMap((carrier) => [...carrier.aliases].map((alias) => ({ alias, carrier })));
    this.byAlias = groupBy(aliases, ({ alias }) => alias);
    this.interfacesByOwner = groupBy(this.all, (carrier) => this.ownerOf(carrier));
  }

  public machines(): Machine[] {
    const used = new Set(
      this.all.flatMap(({ launchTemplates }) => launchTemplates.map((name) => this.find(name, 'launchTemplate'))),
    );
    return this.all
      .filter((carrier) => !used.has(carrier) && !this.ownerOf(carrier))
      .flatMap((carrier) =>
        carrier.launchTemplates.length === 0
          ? this.machineOf(carrier)
          : carrier.launchTemplates.map((name) => this.machineOf(carrier, name)),
      )
      .filter(({ carrier, groups }) => groups.length + carrier.gaps.length > 0 || carrier.kind === 'loadBalancer');
  }

  private machineOf(carrier: Carrier, templateName?: Name): Machine {
    const template = templateName && this.find(templateName, 'launchTemplate');
    const attached = this.interfacesByOwner.get(carrier) ?? [];
    const primaries = attached.filter(({ attachedTo }) => attachedTo?.isPrimary).map(({ primary }) => primary);
    const own = merged([carrier.primary, ...primaries]);
    const inherited = template?.primary ?? { groups: templateName ? [groupsOf(templateName)] : [], subnets: [] };
    const groups = [own.groups, inherited.groups].find(({ length }) => length > 0) ?? this.clusterGroupsOf(carrier);
    const interfaces = [
      { groups, subnets: own.subnets.length > 0 ? own.subnets : inherited.subnets, addresses: own.addresses },
      ...carrier.interfaces.slice(1),
      ...(template?.interfaces.slice(1) ?? []),
      ...attached.filter(({ attachedTo }) => !attachedTo?.isPrimary).map(({ primary }) => primary),
    ];
    return {
      carrier,
      parts: [...(template ? [template] : []), ...attached],
      interfaces,
      groups: merged(interfaces).groups,
    };
  }

  /** EKS gives a node group the cluster's own group, unless its launch template names any. */
  private clusterGroupsOf({ eksCluster }: Carrier): Name[] {
    return eksCluster ? [this.find(eksCluster, 'eksCluster')?.clusterGroup ?? groupsOf(eksCluster)] : [];
  }

  private ownerOf({ attachedTo }: Carrier): Carrier | undefined {
    const owner = this.inventory.carriers.find(attachedTo?.owner);
    return owner?.isDescribed && !owner.attachedTo ? owner : undefined;
  }

  private find(name: Name, kind: Carrier['kind']): Carrier | undefined {
    const byKey = this.inventory.carriers.find(name);
    if (byKey?.isDescribed) return byKey;
    const called = (this.byAlias.get(name.text) ?? []).map(({ carrier }) => carrier);
    const [only, ...more] = unique(called.filter((carrier) => carrier.kind === kind));
    return more.length === 0 ? only : undefined;
  }
}

/** Stands for the groups of something that the files lack. */
function groupsOf({ text }: Name): Name {
  return unresolvedName(`the security groups of ${text}`);
}

function merged(attachments: readonly Attachment[]): Attachment {
  const names = (key: 'groups' | 'subnets'): Name[] =>
    uniqueBy(
      attachments.flatMap((each) => each[key]),
      (name) => name.key,
    );
  return {
    groups: names('groups'),
    subnets: names('subnets'),
    addresses: attachments.flatMap((each) => each.addresses),
  };
}
