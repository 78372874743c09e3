// What all formats say alike of a load balancer's listeners and target groups.
import type { Field } from '../../files/field';
import { HIGHEST_PORT, trafficKey } from '../../model/traffic';
import type { Target } from '../carrier';
import { isUnresolved } from './fields';

/** A target group's protocol, and what carries it. */
export const TRANSPORTS = new Map(
  Object.entries({
    HTTP: ['tcp'],
    HTTPS: ['tcp'],
    TCP: ['tcp'],
    TLS: ['tcp'],
    UDP: ['udp'],
    QUIC: ['udp'],
    GENEVE: ['udp'],
    TCP_UDP: ['tcp', 'udp'],
    TCP_QUIC: ['tcp', 'udp'],
  }),
);

export function targetKey({ traffic, keepsClientAddress, listenerPort }: Target): string {
  return `${trafficKey(traffic)} ${keepsClientAddress} ${listenerPort}`;
}

/** `port` is the listener's. One that is not resolved leaves the targets as they are. */
export function behindListener<T extends Target | undefined>(port: Field, targets: readonly T[]): T[] {
  const listenerPort = port.isSet && !isUnresolved(port) ? port.integer('port', 0, HIGHEST_PORT) : undefined;
  return targets.map((target) => target && { ...target, listenerPort });
}
