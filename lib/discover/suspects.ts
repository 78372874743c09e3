// The platforms that a cluster may have, before any table is fitted to its rules.
import { PLATFORMS } from '../catalog';
import { ETCD, HTTPS } from '../catalog/common';
import { unique } from '../model/collections';
import { covers } from '../model/traffic';
import type { Clues } from './clues';
import type { Evidence, Guess } from './discovery';
import type { Pool } from './pools';
import { API_TRAFFIC, CONTROL_TRAFFIC, inboundOf, isAbout, isOpenToWorld } from './ports';
import { CATCH_ALL, MANAGED_KUBERNETES, NEVER_BY_PORTS, OWN_PORTS, PLAIN_KUBERNETES } from './signs';

export interface Suspect {
  /** A key of `PLATFORMS`. */
  readonly name: string;
  readonly worth: number;
  readonly evidence: readonly Evidence[];
}

/** In ports that are explained: see `Fit`. */
const WORTH = { name: 4, ownPort: 3, plainKubernetes: 2, roleNames: 0.25, catchAll: -1 };

/** Those with a sign of their own, if any has one. Otherwise all that ports can tell apart. */
export function suspectsOf(pools: readonly Pool[], clues: readonly Clues[]): Suspect[] {
  const certain = clues.flatMap((each) => each.certain);
  const sure = certain.length > 0 ? certain : installedPlatforms(pools, clues);
  const signs = sure.length > 0 ? sure : clues.flatMap(({ named }) => named);
  const tagged = pools.flatMap(({ roles }) => roles.map(({ value }) => value));
  const whole = Object.keys(PLATFORMS).filter((name) => !PLATFORMS[name].onlyRole);
  const havingRoles = whole.filter((name) => tagged.every((role) => PLATFORMS[name].roles.includes(role)));
  const possible =
    sure.length > 0 ? unique(sure.map(({ value }) => value)) : havingRoles.length > 0 ? havingRoles : whole;

  const withSigns = possible.flatMap((name): Suspect[] => {
    const sign = signs.find(({ value }) => value === name);
    if (sign) return [{ name, worth: WORTH.name, evidence: sign.evidence }];
    const evidence = ownPortsSeen(name, pools);
    return evidence ? [{ name, worth: WORTH.ownPort, evidence: [evidence] }] : [];
  });
  if (withSigns.length > 0) return withSigns;

  const isPlain = soundsLikePlainKubernetes(pools, clues);
  const isNarrowed = havingRoles.length > 0 && tagged.length > 0;
  return possible
    .filter((name) => isNarrowed || !NEVER_BY_PORTS.includes(name))
    .filter((name) => isNarrowed || !isPlain || !(name in OWN_PORTS))
    .map((name): Suspect => {
      if (name === CATCH_ALL) return { name, worth: WORTH.catchAll, evidence: [] };
      if (name === PLAIN_KUBERNETES)
        return {
          name,
          worth: isPlain ? WORTH.plainKubernetes : 0,
          evidence: [{ type: 'noOtherPlatform' }],
        };
      const hasRoleNames = pools.some(({ words }) => PLATFORMS[name].roles.some((role) => isOwnWord(role, words)));
      return { name, worth: hasRoleNames ? WORTH.roleNames : 0, evidence: [] };
    });
}

function installedPlatforms(pools: readonly Pool[], clues: readonly Clues[]): Guess<string>[] {
  const all = clues.flatMap(({ installers }) => installers);
  const rules = pools.flatMap(({ groups }) => groups.flatMap(inboundOf));
  const hasMasters = rules.some((rule) => !isOpenToWorld(rule) && isAbout(rule, ...CONTROL_TRAFFIC, ETCD._traffic));
  const fitting = all.filter(({ value }) => hasMasters || !value.needsMasters);
  return (fitting.length > 0 ? fitting : all).map(({ value, evidence }) => ({ value: value.platform, evidence }));
}

function ownPortsSeen(name: string, pools: readonly Pool[]): Evidence | undefined {
  if (name === MANAGED_KUBERNETES) return hasManagedControlPlane(pools) ? { type: 'onlyHttps' } : undefined;
  const rules = pools.flatMap(({ groups }) => groups.flatMap(inboundOf));
  const own = (OWN_PORTS[name] ?? []).map(({ _traffic }) => _traffic);
  const traffics = own.filter((traffic) => rules.some((rule) => isAbout(rule, traffic)));
  return traffics.length > 0 ? { type: 'ports', traffics } : undefined;
}

/** A control plane that is no set of machines takes HTTPS, and nothing for etcd. */
function hasManagedControlPlane(pools: readonly Pool[]): boolean {
  const control = pools.filter(({ kind }) => kind?.value === 'control');
  const rules = pools
    .filter(({ kind }) => kind?.value === 'control' || kind?.value === 'shared')
    .flatMap(({ groups }) => groups.flatMap(inboundOf));
  return (
    control.every(({ machines }) => machines.length === 0) &&
    rules.some((rule) => isAbout(rule, HTTPS._traffic) && rule.peer.kind === 'group') &&
    !rules.some(({ traffic }) => covers(traffic, API_TRAFFIC) || covers(traffic, ETCD._traffic))
  );
}

/** Its own words, unless there are agents, which it does not have. */
function soundsLikePlainKubernetes(pools: readonly Pool[], clues: readonly Clues[]): boolean {
  if (pools.some(({ words }) => isOwnWord('agent', words))) return false;
  return clues.some(({ kubernetes }) => kubernetes) || pools.some(({ kind }) => kind?.value === 'control');
}

/** Nearly every platform has workers, so that word favours none. */
function isOwnWord(role: string, words: string): boolean {
  const having = Object.values(PLATFORMS).filter(({ roles, onlyRole }) => !onlyRole && roles.includes(role));
  return having.length <= 2 && new RegExp(`\\b${role}s?\\b`).test(words);
}
