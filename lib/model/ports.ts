import { quote } from './errors';
import { type Factory, isMapCall, surplusProblem } from './factory-arguments';
import { ALL_TRAFFIC, ANY, HIGHEST_BYTE, HIGHEST_PORT, type Traffic, trafficOf } from './traffic';

const ONE_FOR_EACH = 'For several, make a list with one Ports for each.';

const FACTORIES = {
  tcp: { name: 'Ports.tcp', takes: 1, advice: `For a range, use Ports.tcpRange(first, last). ${ONE_FOR_EACH}` },
  udp: { name: 'Ports.udp', takes: 1, advice: `For a range, use Ports.udpRange(first, last). ${ONE_FOR_EACH}` },
  tcpRange: { name: 'Ports.tcpRange', takes: 2, advice: `Give the first and last port of one range. ${ONE_FOR_EACH}` },
  udpRange: { name: 'Ports.udpRange', takes: 2, advice: `Give the first and last port of one range. ${ONE_FOR_EACH}` },
  icmp: { name: 'Ports.icmp', takes: 2, advice: `Give one type and one code. ${ONE_FOR_EACH}` },
  protocol: { name: 'Ports.protocol', takes: 1, advice: `For a port, use Ports.tcp or Ports.udp. ${ONE_FOR_EACH}` },
  allTraffic: {
    name: 'Ports.allTraffic',
    takes: 0,
    advice: 'It allows every protocol and port. For one port, use Ports.tcp or Ports.udp.',
  },
} satisfies Record<string, Factory>;

/**
 * A protocol and its ports.
 *
 * The factories never throw. An invalid value fails in the construct that receives it, so that the error can name the
 * construct and the prop.
 */
export class Ports {
  /** One TCP port. */
  public static tcp(port: number): Ports {
    const problem = surplusProblem(arguments, FACTORIES.tcp) ?? rangeProblem(port, port);
    return new Ports(trafficOf('tcp', port, port), problem);
  }

  /** The TCP ports from `firstPort` to `lastPort`, both included. */
  public static tcpRange(firstPort: number, lastPort: number): Ports {
    const problem = surplusProblem(arguments, FACTORIES.tcpRange) ?? rangeProblem(firstPort, lastPort);
    return new Ports(trafficOf('tcp', firstPort, lastPort), problem);
  }

  /** One UDP port. */
  public static udp(port: number): Ports {
    const problem = surplusProblem(arguments, FACTORIES.udp) ?? rangeProblem(port, port);
    return new Ports(trafficOf('udp', port, port), problem);
  }

  /** The UDP ports from `firstPort` to `lastPort`, both included. */
  public static udpRange(firstPort: number, lastPort: number): Ports {
    const problem = surplusProblem(arguments, FACTORIES.udpRange) ?? rangeProblem(firstPort, lastPort);
    return new Ports(trafficOf('udp', firstPort, lastPort), problem);
  }

  /**
   * ICMP messages. In a rule for an IPv6 CIDR, they are translated to ICMPv6.
   *
   * @param icmpType The type, such as 8 for ping. Omit it for every type.
   * @param icmpCode The code. Omit it for every code.
   */
  public static icmp(icmpType?: number, icmpCode?: number): Ports {
    if (isMapCall(arguments)) return Ports.icmp(icmpType);
    const problem = surplusProblem(arguments, FACTORIES.icmp) ?? icmpProblem(icmpType ?? ANY, icmpCode ?? ANY);
    return new Ports(trafficOf('icmp', icmpType, icmpCode), problem);
  }

  /** All traffic of one IP protocol, such as 50 for ESP. */
  public static protocol(protocolNumber: number): Ports {
    const problem =
      surplusProblem(arguments, FACTORIES.protocol) ?? numberProblem('protocol', protocolNumber, 0, HIGHEST_BYTE);
    return new Ports(trafficOf(protocolNumber), problem);
  }

  /** Every protocol and port. */
  public static allTraffic(): Ports {
    return new Ports(ALL_TRAFFIC, surplusProblem(arguments, FACTORIES.allTraffic));
  }

  private constructor(
    private readonly traffic: Traffic,
    private readonly problem?: string,
  ) {}

  /** @internal */
  public get _traffic(): Traffic {
    return this.traffic;
  }

  /** @internal */
  public get _problem(): string | undefined {
    return this.problem;
  }
}

function rangeProblem(firstPort: number, lastPort: number): string | undefined {
  const backwards = `the port range ${firstPort}-${lastPort} ends before it starts. Put the lower port first.`;
  return (
    numberProblem('port', firstPort, 0, HIGHEST_PORT) ??
    numberProblem('port', lastPort, 0, HIGHEST_PORT) ??
    (firstPort > lastPort ? backwards : undefined)
  );
}

function icmpProblem(type: number, code: number): string | undefined {
  return (
    numberProblem('ICMP type', type, ANY, HIGHEST_BYTE) ??
    numberProblem('ICMP code', code, ANY, HIGHEST_BYTE) ??
    (type === ANY && code !== ANY ? `ICMP code ${code} has no type. Give the type, or leave the code out.` : undefined)
  );
}

function numberProblem(what: string, value: number, lowest: number, highest: number): string | undefined {
  if (Number.isInteger(value) && value >= lowest && value <= highest) return undefined;
  return `${quote(value)} is not a valid ${what}. Give a whole number from ${lowest} to ${highest}, not a string or a token.`;
}
