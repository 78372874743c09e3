// The hosts that a firewall file writes as a mapping, such as `{ group: sg-0abc }`.
import type { FileValue } from '../../files/file-value';
import type { Family } from '../../model/cidr';
import { unique } from '../../model/collections';
import { fail } from '../../model/errors';
import type { Place, RangeText, WritableGroup } from '../../model/host-set';
import { parseTyped } from '../notation';
import { readBoolean, refuseUnknownKeys } from '../values';
import type { Variables } from './variables';

interface HostForm {
  /** Beside the key that names the form. */
  readonly otherKeys: readonly string[];
  read(form: FileValue, variables: Variables): Place[];
}

const FORMS: Readonly<Record<string, HostForm>> = {
  group: {
    otherKeys: ['allowAllOutbound'],
    read(form, variables) {
      const [name, ...companions] = form
        .at('group')
        .items()
        .flatMap((item) => variables.texts(item));
      if (name === undefined) fail('bad-hosts', form.at('group'), "it is empty. Give a security group's ID or name.");
      return [{ kind: 'group', group: { id: () => name, path: name, ...outboundOf(form), companions } }];
    },
  },
  peerGroup: {
    otherKeys: ['account'],
    read(form, variables) {
      const ownerAccount = form.at('account').isSet ? variables.text(form.at('account')) : undefined;
      return [{ kind: 'peerGroup', id: variables.text(form.at('peerGroup')), ownerAccount }];
    },
  },
  prefixList: {
    otherKeys: ['maxEntries', 'cidrs'],
    read(form, variables) {
      const cidrs = rangesAt(form.at('cidrs'), variables).map(({ text }) => text);
      return [
        {
          kind: 'prefixList',
          id: variables.text(form.at('prefixList')),
          maxEntries: numberAt(form, 'maxEntries'),
          cidrs,
        },
      ];
    },
  },
  subnet: {
    otherKeys: ['cidr', 'ipv6Cidr'],
    read(form, variables) {
      const ranges = [...rangesAt(form.at('cidr'), variables), ...rangesAt(form.at('ipv6Cidr'), variables, 'ipv6')];
      // An app may have imported a subnet without its range, and under any ID.
      if (ranges.length === 0 && !variables.file.stack)
        fail('bad-hosts', form.at('cidr'), "it is missing. Give the subnet's range.");
      const id = variables.text(form.at('subnet'));
      return [{ kind: 'subnet', subnet: { id, ranges, path: variables.file.stack && id } }];
    },
  },
  covering: {
    otherKeys: ['cidrs'],
    read(form, variables) {
      const cidrs = form.at('cidrs');
      if (!cidrs.isSet) fail('bad-hosts', cidrs, 'it is missing. List the ranges to cover.');
      const texts = cidrs.items().flatMap((item) => variables.texts(item));
      return [{ kind: 'covering', maxRanges: numberAt(form, 'covering'), texts }];
    },
  },
  ipv6Cidr: {
    otherKeys: [],
    read: (form, variables) =>
      variables.texts(form.at('ipv6Cidr')).map((text) => ({ kind: 'range', range: { text, family: 'ipv6' } })),
  },
};

export function readHostForm(form: FileValue, variables: Variables): Place[] {
  const [name, { otherKeys, read }] = Object.entries(FORMS).find(([key]) => form.field.hasAny(key)) ?? refuseForm(form);
  refuseUnknownKeys(form, form.value, [name, ...otherKeys]);
  return read(form, variables).map((place) => ({ ...place, origin: form }));
}

function refuseForm(form: FileValue): never {
  const names = Object.keys(FORMS);
  if (form.field.hasAny('Ref'))
    fail('bad-hosts', form, 'a firewall file has no !Ref. Write $ and the name of the parameter or resource.');
  const otherKeys = Object.values(FORMS).flatMap((each) => each.otherKeys);
  refuseUnknownKeys(form, form.value, unique([...names, ...otherKeys]));
  return fail(
    'bad-hosts',
    form,
    `this does not say where any hosts are. Give a range, or one of these keys: ${names.join(', ')}.`,
  );
}

function outboundOf(form: FileValue): Pick<WritableGroup, 'outbound' | 'allowsAllIpv6'> {
  const value = form.at('allowAllOutbound');
  if (!value.isSet) return { outbound: 'unknown' };
  const isOpen = readBoolean(value, parseTyped(value.value), true);
  return { outbound: isOpen ? 'open' : 'closed', allowsAllIpv6: isOpen };
}

function rangesAt(value: FileValue, variables: Variables, family?: Family): RangeText[] {
  return value.items().flatMap((item) => variables.texts(item).map((text) => ({ text, family })));
}

/** The validator refuses what is not a number. */
function numberAt(form: FileValue, key: string): number {
  return parseTyped(form.at(key).value) as number;
}
