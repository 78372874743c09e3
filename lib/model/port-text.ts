import { Ports } from './ports';
import { trafficOf } from './traffic';

export const PORTS_EXAMPLES = '"tcp 1234", "udp 1200-1299", "icmp", "icmp type 8", "protocol 50" or "all traffic"';

const PROTOCOL_FIRST = /^(tcp|udp|6|17)[ /:](\d+)(?: ?- ?(\d+))?$/;
const PORTS_FIRST = /^(\d+)(?: ?- ?(\d+))?[ /](tcp|udp)$/;

/** Parses the output of `describeTraffic`, and also the form `80/tcp`. Returns undefined for other text. */
export function parsePorts(typed: string): Ports | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ');
  if (text === 'all' || text === 'all traffic') return Ports.allTraffic();

  const [, number] = /^protocol (\d+)$/.exec(text) ?? [];
  if (number !== undefined) return Ports.protocol(Number(number));

  const icmp = /^icmp(?: type (\d+)(?: code (\d+))?)?$/.exec(text);
  if (icmp) return Ports.icmp(...icmp.slice(1).filter(Boolean).map(Number));

  const [, first, last = first, name] = PORTS_FIRST.exec(text) ?? [];
  const [, protocol = name, from = first, to = last ?? from] = PROTOCOL_FIRST.exec(text) ?? [];
  if (protocol === undefined) return undefined;
  return Ports[trafficOf(protocol).protocol === 'tcp' ? 'tcpRange' : 'udpRange'](Number(from), Number(to));
}
