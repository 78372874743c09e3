// Synthesized output in terms that fit both frameworks. What reads and judges it uses none of the library's code.

export interface Rule {
  /** The logical ID or address. Absent for an inline rule. */
  id?: string;
  /** A group goes by its role tag, else its Name tag, else its ID. */
  group: string;
  direction: 'in' | 'out';
  protocol: string;
  from?: number;
  to?: number;
  peer: string;
  owner?: string;
  description?: string;
}

export interface Entry {
  id: string;
  direction: 'in' | 'out';
  number: number;
  action: string;
  protocol: number;
  /** Ports, or ICMP type and code. */
  from?: number;
  to?: number;
  range: string;
}

export interface Acl {
  id: string;
  associationId: string;
  /** A subnet goes by its Name tag, else its ID. */
  subnet: string;
  tags: Record<string, string>;
  entries: Entry[];
}

export interface Group {
  id: string;
  name: string;
  groupName?: string;
  description: string;
  vpc?: string;
  tags: Record<string, string>;
}

export interface Firewall {
  groups: Group[];
  rules: Rule[];
  acls: Acl[];
}

const ports = ({ from, to }: Rule | Entry) => (from === undefined ? '' : from === to ? ` ${from}` : ` ${from}-${to}`);

/** `worker in tcp 443 192.0.2.0/24`, `worker out all 0.0.0.0/0`, `hub in icmp 8/-1 spokes`. */
export function ruleLine(rule: Rule) {
  const traffic = rule.protocol.startsWith('icmp')
    ? `${rule.protocol} ${rule.from}/${rule.to}`
    : rule.protocol + ports(rule);
  return `${rule.group} ${rule.direction} ${traffic === '-1' ? 'all' : traffic} ${rule.peer}`;
}

/** Like `ruleLine`, with the protocol's number. */
export function entryLine(entry: Entry) {
  const detail = [1, 58].includes(entry.protocol) ? ` ${entry.from}/${entry.to}` : ports(entry);
  return `${entry.direction} ${entry.protocol}${detail} ${entry.range}`;
}

/** Every rule with its description, and every entry with its subnet, number and action, for comparing two firewalls. */
export function firewallLines({ rules, acls }: { rules: Rule[]; acls: Pick<Acl, 'subnet' | 'entries'>[] }) {
  return [
    ...rules.map((rule) => `${ruleLine(rule)}: ${rule.description}`),
    ...acls.flatMap(({ subnet, entries }) =>
      entries.map((entry) => `${subnet} ${entry.number} ${entry.action} ${entryLine(entry)}`),
    ),
  ].sort();
}

export function nameByTags(tags: Record<string, string>, id: string) {
  return tags['test:name'] ?? tags['cluster-firewall:role'] ?? tags.Name ?? id;
}
