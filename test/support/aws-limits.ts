import { hasHostBits } from './addresses';
import { type Firewall, ruleLine } from './firewall';

const GROUP_TEXT = /^[a-zA-Z0-9 ._\-:/()#,@[\]+=&;{}!$*]{1,255}$/;
const isRange = (text: string) => /^[\da-f.:]+\/\d+$/.test(text);

function repeats(texts: string[]) {
  const seen = new Set<string>();
  return texts.filter((text) => seen.has(text) || !seen.add(text));
}

const isIn = (value: unknown, lowest: number, highest: number) =>
  Number.isInteger(value) && (value as number) >= lowest && (value as number) <= highest;

function hasValidPorts(protocol: string | number, from?: number, to?: number) {
  if (['tcp', 'udp', 6, 17].includes(protocol)) return isIn(from, 0, 65535) && isIn(to, from!, 65535);
  if (['icmp', 'icmpv6', 1, 58].includes(protocol)) return isIn(from, -1, 255) && isIn(to, -1, from === -1 ? -1 : 255);
  return isIn(Number(protocol), -1, 255) && from === undefined && to === undefined;
}

/** What EC2 would refuse. Template validators let most of it through. */
export function violations({ groups, rules, acls }: Firewall) {
  const entries = acls.flatMap((acl) => acl.entries);
  return [
    ...groups
      .flatMap(({ description, groupName }) => [description, groupName])
      .filter((text) => typeof text === 'string' && !GROUP_TEXT.test(text))
      .map((text) => `group text: ${text}`),
    ...[...groups, ...acls].filter(({ tags }) => Object.keys(tags).length > 50).map(({ id }) => `tags: ${id}`),
    ...[...rules.map(({ peer }) => peer), ...entries.map(({ range }) => range)]
      .filter((text) => isRange(text) && hasHostBits(text))
      .map((text) => `host bits: ${text}`),
    ...repeats(rules.map(ruleLine)).map((line) => `duplicate: ${line}`),
    ...rules
      .filter((rule) => !hasValidPorts(rule.protocol, rule.from, rule.to))
      .map((rule) => `ports: ${ruleLine(rule)}`),
    ...rules
      .filter(
        (rule) => !/^[a-zA-Z0-9 ._\-:/()#,@[\]+=;{}!$*]{0,255}$/.test(rule.description?.replace(/\$\$\{/g, '${') ?? ''),
      )
      .map((rule) => `description: ${rule.description}`),
    ...repeats(acls.map((acl) => acl.subnet)).map((subnet) => `two ACLs: ${subnet}`),
    ...acls.flatMap(({ entries }) => [
      ...repeats(entries.map((entry) => `${entry.direction} ${entry.number}`)).map((text) => `number twice: ${text}`),
      ...entries
        .filter((entry) => !isIn(entry.number, 1, 32766) || !hasValidPorts(entry.protocol, entry.from, entry.to))
        .map((entry) => `entry: ${entry.id}`),
    ]),
  ];
}

/** A group reference, and a prefix list at its size, count in both families. An ACL's default deny takes an entry. */
export function quotaViolations(
  { rules, acls }: Firewall,
  quotas = { rulesPerGroup: 60, entriesPerAcl: 20 },
  listSize = 1,
) {
  const counts = new Map<string, number>();
  for (const { group, direction, peer } of rules) {
    for (const family of isRange(peer) ? [peer.includes(':') ? 6 : 4] : [4, 6]) {
      const key = `${group} ${direction} IPv${family}`;
      counts.set(key, (counts.get(key) ?? 0) + (peer.startsWith('pl-') ? listSize : 1));
    }
  }
  return [
    ...[...counts].filter(([, count]) => count > quotas.rulesPerGroup).map(([key]) => key),
    ...acls.flatMap(({ subnet, entries }) =>
      ['in', 'out']
        .filter((direction) => entries.filter((entry) => entry.direction === direction).length >= quotas.entriesPerAcl)
        .map((direction) => `${subnet} ${direction}`),
    ),
  ];
}

/** What CloudFormation or Terraform would refuse of a template or a configuration. */
export function engineViolations(raw: any) {
  const addresses = Object.values<object>(raw.resource ?? {}).flatMap(Object.keys);
  const logicalIds = Object.keys(raw.Resources ?? {});
  return [
    ...addresses.filter((address) => !/^[A-Za-z_][\w-]*$/.test(address)),
    ...logicalIds.filter((id) => !/^[A-Za-z0-9]{1,255}$/.test(id)),
    ...(logicalIds.length > 500 ? ['resources'] : []),
    ...(raw.Resources && JSON.stringify(raw, undefined, 1).length > 1_000_000 ? ['size'] : []),
  ];
}
