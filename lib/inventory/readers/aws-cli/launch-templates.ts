// `describe-launch-template-versions` and `autoscaling describe-launch-configurations`.
import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import type { Attachment, Carrier } from '../../carrier';
import { Name, type SecurityGroup, unresolvedName } from '../../inventory';
import { addTags, readName } from '../fields';
import { describeCarrier, extend, namesIn } from './attachments';
import { distinct, type Dumps, factsAt, idAt } from './dumps';
import { requireKeys } from './listings';

/** A launch template's old versions start nothing, so a version becomes a carrier only once it is asked for. */
export class LaunchTemplates {
  /** By the template's ID, the newest first. */
  private readonly versions: ReadonlyMap<string, readonly Field[]>;
  private readonly versionsByName: ReadonlyMap<unknown, readonly Field[]>;
  private readonly configurations: ReadonlyMap<string, Field>;
  private readonly groupsByName: ReadonlyMap<string | undefined, readonly SecurityGroup[]>;
  private readonly carriers = new Map<Field, Carrier>();
  private readonly usedIds = new Set<string>();

  public constructor(private readonly dumps: Dumps) {
    const items = distinct(dumps.itemsOf('LaunchTemplateVersions'), keyOfVersion, factsAt('LaunchTemplateData'));
    const sorted = [...items.values()].sort((a, b) => numberOf(b) - numberOf(a));
    this.versions = groupBy(sorted, idAt('LaunchTemplateId'));
    this.versionsByName = groupBy(sorted, (item) => item.get('LaunchTemplateName').value);
    this.configurations = distinct(
      dumps.itemsOf('LaunchConfigurations'),
      idAt('LaunchConfigurationName'),
      factsAt('SecurityGroups'),
    );
    this.groupsByName = groupBy(dumps.inventory.groups.all, ({ groupName }) => groupName);
  }

  /** `version` is a number, `$Latest` or `$Default`. */
  public template(id: string | undefined, name: string | undefined, version: string): Carrier | undefined {
    const versions = (id === undefined ? this.versionsByName.get(name) : this.versions.get(id)) ?? [];
    if (versions.length > 0) this.usedIds.add(versions[0].get('LaunchTemplateId').text());
    const item = versions.find(
      (each) =>
        version === '$Latest' ||
        (version === '$Default' ? each.get('DefaultVersion').flag() : String(numberOf(each)) === version),
    );
    return item && this.once(item, () => this.readVersion(item));
  }

  public configuration(name: string): Carrier | undefined {
    const item = this.configurations.get(name);
    if (!item) return undefined;
    return this.once(item, () => {
      requireKeys(item, 'SecurityGroups');
      const own = new Name(`launch configuration ${name}`, name, true);
      const carrier = describeCarrier(this.dumps.inventory, 'launchTemplate', own, item);
      extend(carrier.primary, { groups: this.groupsIn(item.get('SecurityGroups')) });
      return carrier;
    });
  }

  /** An autoscaler such as Karpenter starts instances from a template that no group names. */
  public readUnused(): void {
    for (const id of [...this.versions.keys()].filter((each) => !this.usedIds.has(each))) {
      for (const version of ['$Latest', '$Default']) this.template(id, undefined, version);
    }
    // Only an auto scaling group can use a launch configuration.
    if (this.dumps.listingsOf('AutoScalingGroups').length > 0) return;
    for (const name of this.configurations.keys()) this.configuration(name);
  }

  /** A name is unique only in its VPC. */
  public groupNamed(name: string, vpc?: Name): Name {
    const all = this.groupsByName.get(name) ?? [];
    const groups = vpc ? all.filter((group) => group.vpc?.key === vpc.key) : all;
    return groups.length === 1 ? groups[0].name : unresolvedName(`the security group named ${name}`);
  }

  private once(item: Field, read: () => Carrier): Carrier {
    const carrier = this.carriers.get(item) ?? read();
    this.carriers.set(item, carrier);
    return carrier;
  }

  private readVersion(item: Field): Carrier {
    requireKeys(item, 'LaunchTemplateData');
    const [key, data] = [keyOfVersion(item), item.get('LaunchTemplateData')];
    const name = new Name(key, item.get('LaunchTemplateName').textIfAny() ?? key, true);
    const carrier = describeCarrier(this.dumps.inventory, 'launchTemplate', name, item);
    carrier.aliases.add(item.get('LaunchTemplateId').text());
    for (const each of data.get('TagSpecifications').items()) {
      if (each.get('ResourceType').value === 'instance') addTags(carrier, each.get('Tags'));
    }
    const groups = ['SecurityGroupIds', 'SecurityGroups'].flatMap((list) => this.groupsIn(data.get(list)));
    extend(carrier.primary, { groups });
    for (const each of data.get('NetworkInterfaces').items()) {
      const isFirst = ['DeviceIndex', 'NetworkCardIndex'].every((index) => !Number(each.get(index).value));
      if (isFirst) extend(carrier.primary, this.attachmentOf(each));
      else carrier.interfaces.push(this.attachmentOf(each));
    }
    return carrier;
  }

  private attachmentOf(item: Field): Attachment {
    if (!item.get('NetworkInterfaceId').textIfAny()) {
      const subnets = item.get('SubnetId').textIfAny() ? namesIn(item.get('SubnetId')) : [];
      return { groups: this.groupsIn(item.get('Groups')), subnets, addresses: [] };
    }
    const name = readName(item.get('NetworkInterfaceId'));
    const { groups = [unresolvedName(`the security groups of ${name.text}`)], subnets = [] } =
      this.dumps.inventory.carriers.find(name)?.primary ?? {};
    return { groups: [...groups], subnets: [...subnets], addresses: [] };
  }

  /** In a default VPC, a group may be given by its name. */
  private groupsIn(list: Field): Name[] {
    return namesIn(list).map((name) => (name.text.startsWith('sg-') ? name : this.groupNamed(name.text)));
  }
}

function numberOf(version: Field): number {
  return version.get('VersionNumber').integer('version', 1, Infinity);
}

function keyOfVersion(version: Field): string {
  return `${idAt('LaunchTemplateId')(version)} version ${numberOf(version)}`;
}
