// `autoscaling describe-auto-scaling-groups` and `eks describe-nodegroup`.
import type { Field } from '../../../files/field';
import { groupBy, unique, uniqueBy } from '../../../model/collections';
import type { Carrier, CarrierKind } from '../../carrier';
import { type Inventory, Name, unresolvedName } from '../../inventory';
import { nameIfAny } from '../fields';
import { describeCarrier, extend, namesIn } from './attachments';
import { distinct, type Dumps, factsAt, idAt } from './dumps';
import { LaunchTemplates } from './launch-templates';
import { refuseAbsent, requireKeys } from './listings';

const GROUP_TAG = 'aws:autoscaling:groupName';
const SOURCE_KEYS = ['LaunchTemplate', 'MixedInstancesPolicy', 'LaunchConfigurationName'];

/** What a group starts instances from. There is no carrier if the files lack it. */
interface Source {
  readonly name: Name;
  readonly carrier?: Carrier;
}

export function readScalingGroups(dumps: Dumps, clusters: readonly Carrier[]): void {
  const reader = new ScalingReader(dumps.inventory, new LaunchTemplates(dumps), clusters);
  const idOf = (item: Field): string =>
    item.get('AutoScalingGroupARN').textIfAny() ?? idAt('AutoScalingGroupName')(item);
  const groups = distinct(dumps.itemsOf('AutoScalingGroups'), idOf, factsAt(...SOURCE_KEYS, 'VPCZoneIdentifier'));
  for (const [id, item] of groups) reader.readGroup(id, item);
  const nodeGroups = distinct(dumps.itemsOf('nodegroup'), idAt('nodegroupArn'), factsAt('launchTemplate', 'subnets'));
  for (const [arn, item] of nodeGroups) reader.readNodeGroup(arn, item);
  reader.templates.readUnused();
}

/** If the files lack a group's launch template but have its instances, those stand for it, and it has no groups. */
class ScalingReader {
  /** The names of the auto scaling groups whose security groups the files show, one way or the other. */
  private readonly shown: Set<string | undefined>;
  private readonly clustersByName: ReadonlyMap<string, readonly Carrier[]>;

  public constructor(
    private readonly inventory: Inventory,
    public readonly templates: LaunchTemplates,
    clusters: readonly Carrier[],
  ) {
    const instances = inventory.carriers.all.filter(({ kind }) => kind === 'instance');
    this.shown = new Set(instances.flatMap(({ tags }) => tags.get(GROUP_TAG) ?? []));
    this.clustersByName = groupBy(clusters, ({ name }) => name.text);
  }

  public readGroup(id: string, item: Field): void {
    const name = idAt('AutoScalingGroupName')(item);
    const subnets = (
      item
        .get('VPCZoneIdentifier')
        .textIfAny()
        ?.match(/[^,\s]+/g) ?? []
    ).map((each) => Name.of(each));
    const carrier = this.describe('autoScalingGroup', new Name(id, name, true), item, subnets);
    const instances = namesIn(item.get('Instances'), 'InstanceId');
    const hasInstances = this.shown.has(name) || instances.some((each) => this.inventory.carriers.find(each));
    const sources = this.sourcesOf(item);
    for (const { name: source, carrier: template } of sources) {
      // EC2 gives an interface that names no group its VPC's default one.
      for (const { groups } of template?.interfaces ?? []) {
        if (groups.length === 0) groups.push(this.templates.groupNamed('default', carrier.vpc));
      }
      if (template || !hasInstances) carrier.launchTemplates.push(source);
    }
    if (hasInstances || sources.every((source) => source.carrier)) this.shown.add(name);
  }

  public readNodeGroup(arn: string, item: Field): void {
    requireKeys(item, 'clusterName', 'subnets');
    const name = new Name(arn, item.get('nodegroupName').text(), true);
    const carrier = this.describe('nodeGroup', name, item, namesIn(item.get('subnets')));
    const [specification, resources] = [item.get('launchTemplate'), item.get('resources')];
    const source = specification.isSet ? this.sourceOf(specification, ['id', 'name', 'version']) : undefined;
    const cluster = this.clusterOf(item, carrier.vpc);

    const needsCluster = !source?.carrier?.primary.groups.length;
    const isKnown = (!source || source.carrier) && (!needsCluster || cluster?.clusterGroup);
    const scalingGroups = namesIn(resources.get('autoScalingGroups'), 'name');
    if (!isKnown && scalingGroups.some(({ text }) => this.shown.has(text))) return;

    const clusterName = item.get('clusterName').text();
    carrier.eksCluster = cluster?.name ?? new Name(`the cluster of ${arn}`, `the EKS cluster ${clusterName}`, true);
    if (source) carrier.launchTemplates.push(source.name);
    const remoteAccess = nameIfAny(resources.get('remoteAccessSecurityGroup'));
    if (remoteAccess) {
      const own = cluster?.clusterGroup ?? unresolvedName(`the security groups of the EKS cluster ${clusterName}`);
      extend(carrier.primary, { groups: [own, remoteAccess] });
    }
  }

  private describe(kind: CarrierKind, name: Name, item: Field, subnets: Name[]): Carrier {
    const vpc = subnets.map((subnet) => this.inventory.subnets.find(subnet)?.vpc).find(Boolean);
    const carrier = describeCarrier(this.inventory, kind, name, item, vpc);
    extend(carrier.primary, { subnets });
    return carrier;
  }

  /** By its ARN, which the node group's has the parts of, or else by its name and VPC. */
  private clusterOf(nodeGroup: Field, vpc: Name | undefined): Carrier | undefined {
    const arn = idAt('nodegroupArn')(nodeGroup).replace(/:nodegroup(\/[^/]+).*/, ':cluster$1');
    const named = this.clustersByName.get(nodeGroup.get('clusterName').text()) ?? [];
    const candidates = unique(named.filter((each) => !vpc || each.vpc?.key === vpc.key));
    return named.find(({ name }) => name.key === arn) ?? (candidates.length === 1 ? candidates[0] : undefined);
  }

  private sourcesOf(group: Field): Source[] {
    const mixed = group.get('MixedInstancesPolicy').get('LaunchTemplate');
    const overrides = mixed.get('Overrides').items();
    const specifications = [mixed, ...overrides].map((each) => each.get('LaunchTemplateSpecification'));
    const sources = [group.get('LaunchTemplate'), ...specifications]
      .filter(({ isSet }) => isSet)
      .map((each) => this.sourceOf(each, ['LaunchTemplateId', 'LaunchTemplateName', 'Version']));
    if (sources.length > 0) return uniqueBy(sources, ({ name }) => name.key);

    const name = group.get('LaunchConfigurationName').textIfAny() ?? refuseAbsent(group, SOURCE_KEYS.join(' or '));
    const carrier = this.templates.configuration(name);
    return [{ name: carrier?.name ?? Name.of(`the launch configuration ${name}`), carrier }];
  }

  private sourceOf(specification: Field, keys: readonly string[]): Source {
    const [id, name, version = '$Default'] = keys
      .map((key) => specification.get(key))
      .map((field) => (field.isSet && field.text()) || undefined);
    const carrier = this.templates.template(id, name, version);
    return { name: carrier?.name ?? Name.of(`version ${version} of the launch template ${id ?? name}`), carrier };
  }
}
