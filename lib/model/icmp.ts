import type { Family } from './cidr';
import { ANY, covers, hasPorts, isIcmp, type Traffic, trafficOf } from './traffic';

const ECHO_REQUEST: Record<string, number> = { icmp: 8, icmpv6: 128 };
const ECHO_REPLY: Record<string, number> = { icmp: 0, icmpv6: 129 };

/** "Fragmentation needed" and "packet too big". Without them, large packets vanish on a narrow path. */
export const PATH_MTU: Record<Family, Traffic> = {
  ipv4: trafficOf('icmp', 3, 4),
  ipv6: trafficOf('icmpv6', 2, 0),
};

/** The same traffic as a range of `family` carries it. Gives nothing for an ICMP type that IPv6 lacks. */
export function inFamily(traffic: Traffic, family: Family): Traffic | undefined {
  if (family === 'ipv4' || traffic.protocol !== 'icmp') return traffic;
  if (traffic.fromPort === ANY) return trafficOf('icmpv6');
  if (covers(PATH_MTU.ipv4, traffic)) return PATH_MTU.ipv6;
  const echo = [ECHO_REQUEST, ECHO_REPLY].find((types) => types.icmp === traffic.fromPort);
  return echo && trafficOf('icmpv6', echo.icmpv6, traffic.toPort);
}

/** What comes back to the one who sent `request`, if anything does. */
export function replyTo(request: Traffic, ephemeralPorts: Traffic): Traffic | undefined {
  if (hasPorts(request)) return { ...ephemeralPorts, protocol: request.protocol };
  return isIcmp(request) ? icmpReplyTo(request) : request;
}

/** A ping and its answer have code 0 alone, so a rule for that code passes them all. */
export function asSent(traffic: Traffic): Traffic {
  const isEcho =
    isIcmp(traffic) && [ECHO_REQUEST, ECHO_REPLY].some((types) => types[traffic.protocol] === traffic.fromPort);
  return isEcho && traffic.toPort === ANY ? { ...traffic, toPort: 0 } : traffic;
}

function icmpReplyTo(request: Traffic): Traffic | undefined {
  if (request.fromPort === ANY) return request;
  const isEcho = request.fromPort === ECHO_REQUEST[request.protocol];
  return isEcho ? { ...request, fromPort: ECHO_REPLY[request.protocol] } : undefined;
}
