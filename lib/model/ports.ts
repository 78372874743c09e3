import { quote } from './errors';
import { ALL_TRAFFIC, ANY, HIGHEST_BYTE, HIGHEST_PORT, type Traffic, trafficOf } from './traffic';

/**
 * A protocol and its ports.
 *
 * The factories never throw. The construct that is given a bad value refuses it, and so can name itself and the prop.
 */
export class Ports {
  /** One TCP port. */
  public static tcp(port: number): Ports {
    return Ports.tcpRange(port, port);
  }

  /** The TCP ports from `firstPort` to `lastPort`, both included. */
  public static tcpRange(firstPort: number, lastPort: number): Ports {
    return new Ports(trafficOf('tcp', firstPort, lastPort), rangeProblem(firstPort, lastPort));
  }

  /** One UDP port. */
  public static udp(port: number): Ports {
    return Ports.udpRange(port, port);
  }

  /** The UDP ports from `firstPort` to `lastPort`, both included. */
  public static udpRange(firstPort: number, lastPort: number): Ports {
    return new Ports(trafficOf('udp', firstPort, lastPort), rangeProblem(firstPort, lastPort));
  }

  /**
   * ICMP messages. Towards an IPv6 range they become their ICMPv6 counterparts.
   *
   * @param icmpType The type, such as 8 for ping. Without it, every type.
   * @param icmpCode The code. Without it, every code.
   */
  public static icmp(icmpType?: number, icmpCode?: number): Ports {
    return new Ports(trafficOf('icmp', icmpType, icmpCode), icmpProblem(icmpType ?? ANY, icmpCode ?? ANY));
  }

  /** All of one IP protocol, such as 50 for ESP. */
  public static protocol(protocolNumber: number): Ports {
    return new Ports(trafficOf(protocolNumber), numberProblem('protocol', protocolNumber, 0, HIGHEST_BYTE));
  }

  /** Every protocol and port. */
  public static allTraffic(): Ports {
    return new Ports(ALL_TRAFFIC);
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
  return `${quote(value)} is no ${what}. Give a whole number from ${lowest} to ${highest}, not a text or a token.`;
}
