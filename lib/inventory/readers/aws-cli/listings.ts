// Tells which command printed a document, with or without a `--query` that picks its list.
import { type Field, isMapping } from '../../../files/field';

/**
 * By the key under which a command prints them: the key that names an item, and others of which it has at least one.
 * The order counts, because an item has the IDs of what it is in: an instance has a `SubnetId` and a `VpcId`.
 */
const KINDS = {
  NetworkInterfaces: ['NetworkInterfaceId', 'Groups', 'InterfaceType', 'Attachment'],
  Instances: ['InstanceId', 'NetworkInterfaces', 'SecurityGroups', 'State'],
  Reservations: ['ReservationId', 'Instances'],
  AutoScalingGroups: ['AutoScalingGroupName', 'AutoScalingGroupARN', 'VPCZoneIdentifier', 'Instances'],
  LaunchConfigurations: ['LaunchConfigurationName', 'LaunchConfigurationARN', 'SecurityGroups'],
  LaunchTemplateVersions: ['LaunchTemplateId', 'VersionNumber', 'LaunchTemplateData'],
  TargetGroups: ['TargetGroupArn', 'LoadBalancerArns', 'TargetType'],
  Listeners: ['ListenerArn', 'DefaultActions'],
  LoadBalancers: ['LoadBalancerArn', 'Scheme', 'AvailabilityZones'],
  LoadBalancerDescriptions: ['LoadBalancerName', 'ListenerDescriptions'],
  SecurityGroupRules: ['GroupId', 'SecurityGroupRuleId', 'IsEgress'],
  SecurityGroups: ['GroupId', 'GroupName', 'IpPermissions', 'IpPermissionsEgress'],
  NetworkAcls: ['NetworkAclId', 'Entries', 'Associations', 'IsDefault'],
  Entries: ['PrefixListId', 'Entries'],
  PrefixLists: ['PrefixListId', 'Cidrs', 'PrefixListName'],
  Subnets: ['SubnetId', 'CidrBlock', 'Ipv6CidrBlockAssociationSet'],
  Vpcs: ['VpcId', 'CidrBlockAssociationSet', 'DhcpOptionsId'],
  nodegroup: ['nodegroupName', 'nodegroupArn'],
  cluster: ['name', 'resourcesVpcConfig'],
} as const;

export type Kind = keyof typeof KINDS;

const KIND_NAMES = Object.keys(KINDS) as Kind[];
const TOKENS = ['NextToken', 'NextMarker'];

/** The things of one kind that one run of a command printed. */
export interface Listing {
  readonly kind: Kind;
  readonly items: readonly Field[];
  /** Where it says that more pages follow. */
  readonly token?: Field;
}

/** One answer, the list of pages that `--output yaml-stream` prints, or what `--query` picked from either. */
export function isDump(root: Field): boolean {
  return partsOf(root).every((part) => kindOfItem(part) ?? kindsInPage(part).length > 0);
}

export function listingsOf(root: Field): Listing[] {
  const listings = new Map<Kind, { kind: Kind; items: Field[]; token?: Field }>();
  const add = (kind: Kind, items: readonly Field[], page: Field): void => {
    const listing = listings.get(kind) ?? { kind, items: [] };
    for (const item of items) listing.items.push(item);
    listing.token = TOKENS.map((key) => page.get(key)).find((token) => token.textIfAny());
    listings.set(kind, listing);
  };
  for (const part of partsOf(root)) {
    const own = kindOfItem(part);
    if (own) add(own, [part], part);
    else for (const kind of kindsInPage(part)) add(kind, kind === 'Entries' ? [part] : part.get(kind).items(), part);
  }
  return [...listings.values()];
}

/** Refuses an item from which a `--query` took one of these keys. A query prints null for a key that is not there. */
export function requireKeys(item: Field, ...keys: string[]): void {
  const absent = keys.find((key) => !item.get(key).isSet);
  if (absent) refuseAbsent(item, absent);
}

export function refuseAbsent(item: Field, what: string): never {
  return item.fail(`it has no ${what}. Run the command again, without a --query that leaves out fields.`);
}

/** A key of a rule that is not known may be one that lets more in. */
export function refuseOtherKeys(item: Field, known: readonly string[]): void {
  const other = isMapping(item.value) && Object.keys(item.value).find((key) => !known.includes(key));
  if (!other) return;
  item.fail(
    `the key ${other} is not known, so what the rule does cannot be told. Give the output as the AWS CLI printed it. ` +
      'If you did, update cluster-firewall.',
  );
}

/** `Reservations[*].Instances` gives a list of lists. */
function partsOf(field: Field): Field[] {
  return Array.isArray(field.value) ? field.items().flatMap(partsOf) : [field];
}

function kindOfItem(item: Field): Kind | undefined {
  return KIND_NAMES.find((kind) => item.hasAny(KINDS[kind][0]) && item.hasAny(...KINDS[kind].slice(1)));
}

/** Files of other tools have keys such as `cluster` and `Entries` too. */
function kindsInPage(page: Field): Kind[] {
  if (page.hasAny('Cidr')) return ['Entries'];
  return KIND_NAMES.filter((kind) => {
    if (!page.hasAny(kind)) return false;
    const list = page.get(kind);
    if (kind === 'cluster' || kind === 'nodegroup') return kindOfItem(list) === kind;
    if (kind === 'Listeners' && list.items().some((item) => kindOfItem(item) !== kind)) return false;
    if (kind === 'Instances') return list.items().some((item) => kindOfItem(item) === kind);
    if (kind === 'Entries') return Array.isArray(list.value) && list.items().every((item) => item.hasAny('Cidr'));
    return Array.isArray(list.value) || isMapping(list.value);
  });
}
