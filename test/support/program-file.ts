// A program as the firewall file that says the same. It is written by the manual, and not by the library's own writer.
import { VENDOR_TABLES } from '../vendors';
import { propsOf } from '../vendors/vendor-table';
import { type Call, LIST_SIZE, type Place, type PortsCall, type Program } from './program';
import type { Target } from './read-rendered';
import { PLATFORM_NAME_OF } from './registry';
import { renderedOutput } from './rendered';

const PORT_TEXTS = {
  tcp: (port: number) => `tcp ${port}`,
  udp: (port: number) => `udp ${port}`,
  tcpRange: (first: number, last: number) => `tcp ${first}-${last}`,
  udpRange: (first: number, last: number) => `udp ${first}-${last}`,
  icmp: (type: number) => `icmp type ${type}`,
  protocol: (number: number) => `protocol ${number}`,
  allTraffic: () => 'all traffic',
};

/** A file has to name the version that a construct takes by default. */
const DEFAULT_VERSIONS = { RANCHER_NODES: '2.0', RANCHER: '2.0', OPENSHIFT: '1.5', ACM: '2.6' };

const portText = ([factory, first, last]: PortsCall) => PORT_TEXTS[factory](first, last);
/** One that both languages spell as the file does. */
const variableFor = (name: string) => name.replace(/-/g, 'x');

/**
 * The VPC, the subnets and the user's groups are variables. Only CloudFormation is told that those groups have closed
 * outbound, as only AWS CDK knows it.
 */
export function programFile(program: Program, target: Target) {
  const hosts = ({ subnets = [], ranges = [], group, peerGroup, prefixList }: Place) => {
    const parts = [
      ...subnets.map((name) => {
        const [cidr, ipv6Cidr] = program.subnets[name];
        return { subnet: `$${variableFor(name)}`, cidr, ipv6Cidr };
      }),
      ...ranges,
      group && { group: `$${group}`, allowAllOutbound: target === 'cloudformation' ? false : undefined },
      peerGroup && { peerGroup },
      prefixList && { prefixList, maxEntries: LIST_SIZE },
    ].filter(Boolean);
    return parts.length > 0 ? parts : 'none';
  };
  const entry = (call: Call) => {
    const table = VENDOR_TABLES[call.table];
    const parties = Object.entries(call.parties).map(([name, place]) => [name, place && hosts(place)]);
    return {
      version: DEFAULT_VERSIONS[call.table],
      ...propsOf(table, { Ports: PORT_TEXTS }, call.options, Object.fromEntries(parties)),
      platform: PLATFORM_NAME_OF[table.construct],
      networkAcls: program.networkAcls,
      quotas: program.quotas,
      allowAllOutbound: call.allowAllOutbound,
      ephemeralPorts: call.ephemeralPorts.join('-'),
      extraFlows: call.extraFlows.map(({ role, direction, peer, ports }) => ({
        source: direction === 'in' ? hosts(peer) : role,
        destination: direction === 'in' ? role : hosts(peer),
        ports: [portText(ports)],
        purpose: `Extra -> "${ports[0]}" & más`,
      })),
    };
  };
  const clusters = Object.fromEntries(program.constructs.map((call) => [call.id, entry(call)]));
  return { formatVersion: 1, vpc: '$Vpc', clusters };
}

export function renderProgram(target: Target, program: Program) {
  const subnets = new Map(Object.keys(program.subnets).map((name) => [variableFor(name), name]));
  return renderedOutput(target, programFile(program, target), (name) => subnets.get(name) ?? name);
}

/** With every list and mapping the other way round. A matrix stays, since the order of its roles is the order in which they are written. */
export function reversed(value: any): any {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  if (typeof value !== 'object') return value;
  const members = Object.entries(value).map(([key, each]) => [key, key === 'matrix' ? each : reversed(each)]);
  return Object.fromEntries(members.reverse());
}
