// What the readers of instances, interfaces, balancers and clusters have in common.
import type { Field } from '../../../files/field';
import { type Cidr, parseCidr } from '../../../model/cidr';
import { uniqueBy } from '../../../model/collections';
import type { Attachment, Carrier, CarrierKind } from '../../carrier';
import type { Inventory, Name } from '../../inventory';
import { addTags, nameIfAny, readName } from '../fields';
import { requireKeys } from './listings';

export function describeCarrier(inventory: Inventory, kind: CarrierKind, name: Name, item: Field, vpc?: Name): Carrier {
  const carrier = inventory.carriers.mention(name, item);
  carrier.describe(name, item, vpc ?? nameIfAny(item.get('VpcId')), [name.key]).kind = kind;
  for (const key of ['Tags', 'TagSet', 'tags']) addTags(carrier, item.get(key));
  return carrier;
}

/** The IDs in a list, or those at `key` in each of its items. */
export function namesIn(list: Field, key?: string): Name[] {
  return list.items().map((item) => readName(key === undefined ? item : item.get(key)));
}

/** Of a network interface, by itself or as an instance lists it. */
export function attachmentOf(item: Field): Attachment {
  requireKeys(item, 'Groups', 'SubnetId');
  const listed = (list: string, key: string): Field[] =>
    item
      .get(list)
      .items()
      .map((each) => each.get(key));
  const addresses = [
    item.get('PrivateIpAddress'),
    ...listed('PrivateIpAddresses', 'PrivateIpAddress'),
    ...listed('Ipv6Addresses', 'Ipv6Address'),
    ...listed('Ipv4Prefixes', 'Ipv4Prefix'),
    ...listed('Ipv6Prefixes', 'Ipv6Prefix'),
  ];
  return {
    groups: namesIn(item.get('Groups'), 'GroupId'),
    subnets: namesIn(item.get('SubnetId')),
    addresses: addressesIn(addresses),
  };
}

export function addressesIn(fields: readonly Field[]): Cidr[] {
  const given = fields.filter((field) => field.textIfAny());
  return uniqueBy(given, (field) => field.text()).map((field) => {
    const text = field.text();
    const parsed = parseCidr(text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`);
    return parsed?.cidr ?? field.refuse('address', 'one such as 10.0.0.1');
  });
}

/** Adds what it does not have yet. */
export function extend(
  attachment: Attachment,
  { groups = [], subnets = [], addresses = [] }: Partial<Attachment>,
): void {
  const add = <T>(own: T[], more: readonly T[], keyOf: (item: T) => string): void =>
    void own.splice(0, own.length, ...uniqueBy([...own, ...more], keyOf));
  add(attachment.groups, groups, ({ key }) => key);
  add(attachment.subnets, subnets, ({ key }) => key);
  add(attachment.addresses, addresses, ({ text }) => text);
}

/** Addresses are left out: the VPC CNI adds and removes some between one command and the next. */
export function factsOfInterface(item: Field): string[] {
  const { groups, subnets } = attachmentOf(item);
  return [...groups, ...subnets].map(({ text }) => text);
}

export function isPrimary(item: Field): boolean {
  const attachment = item.get('Attachment');
  return Number(attachment.get('DeviceIndex').value) === 0 && !Number(attachment.get('NetworkCardIndex').value);
}
