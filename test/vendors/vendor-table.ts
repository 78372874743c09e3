import { transcribed } from '../support/tables';

/** A vendor's table as the tests transcribe it, from the page and not from the library's data. */
export interface VendorTable {
  construct: string;
  roles: string[];
  /** The values of each option. The last opens the most, or as much as any other. */
  options: Record<string, unknown[]>;
  /** In the form that `transcribed` reads. */
  rows(options: Record<string, any>): string;
}

export interface DocumentedFlow {
  source: string;
  destination: string;
  protocol: number;
  /** Ports, or ICMP type and code. */
  from?: number;
  to?: number;
  oneWay?: boolean;
  nodeLocal?: boolean;
}

const VXLAN_PORTS = [4789, 8472];
const NODE_LOCAL_PORTS = [9099, 10254];

/** A flow is documented if the table of either end has it. */
export function flowsOf(table: VendorTable, options: Record<string, unknown>): DocumentedFlow[] {
  const rules = transcribed(`${table.rows(options)} \n ${table.roles.join()} in tcp 22 sshClients`);
  const flows = rules.map(({ group, direction, peer, protocol, from, to }) => ({
    source: direction === 'in' ? peer : group,
    destination: direction === 'in' ? group : peer,
    protocol: { tcp: 6, udp: 17 }[protocol] ?? Number(protocol),
    from,
    to,
    oneWay: protocol === 'udp' && VXLAN_PORTS.includes(from!),
    nodeLocal: NODE_LOCAL_PORTS.includes(from!),
  }));
  return [...new Map(flows.map((flow) => [JSON.stringify(flow), flow])).values()];
}

export function fullestOptions({ options }: VendorTable) {
  return Object.fromEntries(Object.entries(options).map(([name, values]) => [name, values.at(-1)]));
}

export function outsidePartiesOf(table: VendorTable) {
  const ends = flowsOf(table, fullestOptions(table)).flatMap(({ source, destination }) => [source, destination]);
  return [...new Set(ends)].filter((name) => !table.roles.includes(name));
}
