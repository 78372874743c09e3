// Instances, what starts them, network interfaces, and services that only have groups.
import type { Field } from '../../../files/field';
import { type Cidr, parseCidr } from '../../../model/cidr';
import type { Attachment, Carrier, CarrierKind } from '../../carrier';
import { type Name, unresolvedName } from '../../inventory';
import { type Declarations, describe } from './declarations';
import { Either, MadeByAws } from './names';
import { defaultGroupOf } from './networks';
import { dig, itemsOf, namesIn, readTags, spelled } from './properties';
import { AUTO_SCALING_GROUP, EC2, LAUNCH_CONFIGURATION, SERVICE_GROUPS } from './resource-types';
import type { Declared } from './stack';
import { split } from './text';

export class CarrierReader {
  public constructor(public readonly declarations: Declarations) {}

  public read(): void {
    const { declarations } = this;
    // Interfaces come first: a launch template takes its groups from one.
    for (const each of declarations.ofType(`${EC2}NetworkInterface`)) this.readInterface(each);
    for (const each of declarations.ofType(`${EC2}Instance`)) this.readInstance(each);
    for (const each of declarations.ofType(`${EC2}NetworkInterfaceAttachment`)) this.readAttachment(each);
    for (const each of declarations.ofType(`${EC2}LaunchTemplate`)) this.readLaunchTemplate(each);
    for (const each of declarations.ofType(LAUNCH_CONFIGURATION)) this.readLaunchConfiguration(each);
    for (const each of declarations.ofType(AUTO_SCALING_GROUP)) this.readAutoScalingGroup(each);
    for (const each of declarations.all) if (SERVICE_GROUPS.has(each.type)) this.readService(each);
  }

  /** `namePath` leads to the name by which others may refer to it. */
  public describe(declared: Declared, kind: CarrierKind, namePath?: string): Carrier {
    const name = namePath === undefined ? undefined : spelled(dig(declared.props, namePath));
    const carrier = describe(this.declarations.inventory.carriers, declared, [name]);
    [carrier.kind, carrier.uncertainty] = [kind, declared.uncertainty];
    return carrier;
  }

  public groupsAt({ name }: Declared, field: Field, ...paths: string[]): Name[] {
    return namesAt(field, ...paths).map((group) => this.declarations.groupMeant(group, name.stack));
  }

  /** An interface that is given no group gets its VPC's default one. */
  public applyDefaultGroup({ groups, subnets }: Attachment): void {
    if (groups.length > 0) return;
    const vpc = this.declarations.inventory.subnets.find(subnets[0])?.vpc;
    groups.push(defaultGroupOf(vpc) ?? new MadeByAws(`the default security group of ${vpc?.text ?? 'the VPC'}`));
  }

  private readInterface(declared: Declared): void {
    const { primary } = this.describe(declared, 'networkInterface');
    add(primary, this.attachmentOf(declared, declared.props, 'GroupSet'));
    this.applyDefaultGroup(primary);
  }

  private readInstance(declared: Declared): void {
    const { props } = declared;
    const carrier = this.describe(declared, 'instance');
    carrier.launchTemplates.push(...launchTemplatesAt(props, 'LaunchTemplate'));
    const existing = this.readInterfaces(carrier, declared, props, 'GroupSet');
    for (const { name, isPrimary } of existing) this.attach(name, carrier, isPrimary, declared);
    if (carrier.launchTemplates.length === 0 && !existing.some(({ isPrimary }) => isPrimary)) {
      this.applyDefaultGroup(carrier.primary);
    }
  }

  private readAttachment(declared: Declared): void {
    const { props, at } = declared;
    for (const instance of namesAt(props, 'InstanceId')) {
      const owner = this.declarations.inventory.carriers.mention(instance, at);
      for (const name of namesAt(props, 'NetworkInterfaceId')) this.attach(name, owner, false, declared);
    }
  }

  private attach(name: Name, owner: Carrier, isPrimary: boolean, { uncertainty }: Declared): void {
    const attached = this.declarations.inventory.carriers.find(name);
    owner.uncertainty ??= uncertainty;
    if (attached?.isDescribed && !attached.attachedTo) attached.attachedTo = { owner: owner.name, isPrimary };
    else this.copyInterface(name, owner, isPrimary);
  }

  private copyInterface(name: Name, owner: Carrier, isPrimary: boolean): void {
    const known = this.declarations.inventory.carriers.find(name);
    const unknown = { groups: [unresolvedName(`the security groups of ${name.text}`)], subnets: [], addresses: [] };
    const attachment = known?.isDescribed ? known.primary : unknown;
    if (isPrimary) add(owner.primary, attachment);
    else owner.interfaces.push(attachment);
  }

  private readLaunchTemplate(declared: Declared): void {
    const { props } = declared;
    const carrier = this.describe(declared, 'launchTemplate', 'LaunchTemplateName');
    const data = dig(props, 'LaunchTemplateData');
    for (const each of [data, props].flatMap((field) => itemsOf(dig(field, 'TagSpecifications')))) {
      if (['instance', 'launch-template'].includes(String(dig(each, 'ResourceType').value)))
        readTags(carrier, dig(each, 'Tags'));
    }
    for (const { name, isPrimary } of this.readInterfaces(carrier, declared, data, 'Groups')) {
      this.copyInterface(name, carrier, isPrimary);
    }
  }

  private readLaunchConfiguration(declared: Declared): void {
    const carrier = this.describe(declared, 'launchTemplate', 'LaunchConfigurationName');
    carrier.primary.groups.push(...this.groupsAt(declared, declared.props, 'SecurityGroups'));
    if (carrier.primary.groups.length === 0) carrier.launchTemplates.push(...modelInstancesOf(declared));
  }

  private readAutoScalingGroup(declared: Declared): void {
    const { props } = declared;
    const carrier = this.describe(declared, 'autoScalingGroup', 'AutoScalingGroupName');
    const mixed = dig(props, 'MixedInstancesPolicy.LaunchTemplate');
    carrier.primary.subnets.push(...namesAt(props, 'VPCZoneIdentifier'));
    carrier.launchTemplates.push(
      ...launchTemplatesAt(props, 'LaunchTemplate'),
      ...launchTemplatesAt(mixed, 'LaunchTemplateSpecification'),
      ...launchTemplatesAt(mixed, 'Overrides.LaunchTemplateSpecification'),
      ...namesAt(props, 'LaunchConfigurationName'),
      ...modelInstancesOf(declared),
    );
  }

  private readService(declared: Declared): void {
    const listed = dig(declared.props, SERVICE_GROUPS.get(declared.type) as string);
    // A few take their groups as one text, with commas.
    const groups = namesIn(listed.with(split(listed.value, ',', '') ?? listed.value));
    if (groups.length > 0) this.describe(declared, 'service').primary.groups.push(...groups);
  }

  /** Adds the interfaces that an instance or a launch template spells out, and gives those that it refers to. */
  private readInterfaces(
    carrier: Carrier,
    declared: Declared,
    props: Field,
    groupsKey: string,
  ): { name: Name; isPrimary: boolean }[] {
    add(carrier.primary, this.attachmentOf(declared, props, 'SecurityGroupIds', 'SecurityGroups'));
    const list = dig(props, 'NetworkInterfaces');
    const choice = [list.value].flat().find((each) => each instanceof Either);
    carrier.uncertainty ??= choice?.uncertainty;
    return itemsOf(list).flatMap((item) => {
      const isPrimary = ['DeviceIndex', 'NetworkCardIndex'].every((key) => !(Number(dig(item, key).value) > 0));
      const existing = namesAt(item, 'NetworkInterfaceId');
      if (existing.length > 0) return existing.map((name) => ({ name, isPrimary }));
      const attachment = this.attachmentOf(declared, item, groupsKey);
      if (isPrimary) add(carrier.primary, attachment);
      else {
        this.applyDefaultGroup(attachment);
        carrier.interfaces.push(attachment);
      }
      return [];
    });
  }

  private attachmentOf(declared: Declared, props: Field, ...groupKeys: string[]): Attachment {
    const addresses = namesAt(
      props,
      'PrivateIpAddress',
      'PrivateIpAddresses.PrivateIpAddress',
      'Ipv6Addresses.Ipv6Address',
    );
    return {
      groups: this.groupsAt(declared, props, ...groupKeys),
      subnets: namesAt(props, 'SubnetId'),
      addresses: addresses.flatMap(hostOf),
    };
  }
}

export function namesAt(field: Field, ...paths: string[]): Name[] {
  return paths.flatMap((path) => namesIn(dig(field, path)));
}

/** Both outcomes of an `Fn::If` count, since instances may be started from either. */
export function launchTemplatesAt(
  field: Field,
  path: string,
  keys = ['LaunchTemplateId', 'LaunchTemplateName'],
): Name[] {
  return itemsOf(dig(field, path)).flatMap(
    (item) => keys.map((key) => itemsOf(dig(item, key)).flatMap(namesIn)).find(({ length }) => length > 0) ?? [],
  );
}

/** Auto Scaling can copy an instance's settings. */
function modelInstancesOf({ props }: Declared): Name[] {
  return namesAt(props, 'InstanceId').map(({ text }) => unresolvedName(`the copy of ${text}`));
}

function add(attachment: Attachment, { groups, subnets, addresses }: Attachment): void {
  attachment.groups.push(...groups);
  attachment.subnets.push(...subnets);
  attachment.addresses.push(...addresses);
}

function hostOf({ text }: Name): Cidr | [] {
  return parseCidr(`${text}/${text.includes(':') ? 128 : 32}`)?.cidr ?? [];
}
