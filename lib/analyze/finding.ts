import type { Field } from '../files/field';
import { uniqueBy } from '../model/collections';
import { type Direction, type Traffic, trafficKey } from '../model/traffic';

export interface Finding {
  readonly kind: 'missing' | 'excess' | 'unknown';
  /** A security group or a network ACL. */
  readonly group?: string;
  readonly direction?: Direction;
  readonly peer?: string;
  readonly traffic?: Traffic;
  /** One sentence on what was found. */
  readonly summary: string;
  /** Why it matters, or what to do. Many findings share one. */
  readonly detail: string;
  readonly isOpenToWorld?: boolean;
  readonly at: Field;
}

export const SEVERITIES = ['open-to-world', 'missing', 'excess', 'unknown'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function severityOf({ kind, isOpenToWorld }: Finding): Severity {
  return kind === 'excess' && isOpenToWorld ? 'open-to-world' : kind;
}

/** Each once: several flows may need one rule, and several files may show it. */
export function worstFirst(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ kind, group, direction, peer, traffic, summary }: Finding): string =>
    [kind, group, direction, peer, traffic ? trafficKey(traffic) : summary].join('\n');
  const distinct = uniqueBy(findings, keyOf);
  return SEVERITIES.flatMap((severity) => distinct.filter((finding) => severityOf(finding) === severity));
}

export function opposite(direction: Direction): Direction {
  return direction === 'in' ? 'out' : 'in';
}

/** `admit tcp 443 from X`, or `let tcp 443 out to X`. With `s`, for a subject that does so. */
export function passing(direction: Direction, traffic: string, peer: string, s: '' | 's' = ''): string {
  return direction === 'in' ? `admit${s} ${traffic} from ${peer}` : `let${s} ${traffic} out to ${peer}`;
}

const MOST_LISTED = 6;

export function listSome(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).join(', ') + more;
}
