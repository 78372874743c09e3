import { type Firewall, ruleLine } from './firewall';

const repeats = (texts: string[]) => texts.filter((text, index) => texts.indexOf(text) !== index);
const isIn = (value: unknown, lowest: number, highest: number) =>
  Number.isInteger(value) && (value as number) >= lowest && (value as number) <= highest;

function hasValidPorts(protocol: string | number, from?: number, to?: number) {
  if (['tcp', 'udp', 6, 17].includes(protocol)) return isIn(from, 0, 65535) && isIn(to, from!, 65535);
  if (['icmp', 'icmpv6', 1, 58].includes(protocol)) return isIn(from, -1, 255) && isIn(to, -1, from === -1 ? -1 : 255);
  return isIn(Number(protocol), -1, 255) && from === undefined && to === undefined;
}

/** What EC2 would refuse. Template validators let most of it through. */
export function violations({ rules, acls }: Firewall) {
  return [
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
