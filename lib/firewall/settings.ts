import type { Cluster, InputSyntax } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { Ports } from '../model/ports';
import type { CommonOptions, Quotas } from '../model/props';
import { DEFAULT_EPHEMERAL_PORTS, describeTraffic, hasPorts, type Traffic } from '../model/traffic';
import { WARNING_IDS } from '../model/warnings';
import { readTags } from './text';
import { readBoolean, readInteger, readList, refuseUnknownKeys } from './values';

export type Settings = Pick<
  Cluster,
  'allowAllOutbound' | 'networkAcls' | 'ephemeralPorts' | 'quotas' | 'tags' | 'acknowledged'
>;

/** The props of `CommonOptions` that are no party. */
export const COMMON_PROPS: readonly (keyof CommonOptions)[] = [
  'version',
  'upgradeFrom',
  'allowAllOutbound',
  'networkAcls',
  'ephemeralPorts',
  'extraFlows',
  'quotas',
  'tags',
  'acknowledge',
];

/** Wider than any host's own range, because NAT gateways, load balancers and masqueraded pods use all of it. */

const DEFAULT_QUOTAS: Required<Quotas> = { rulesPerGroup: 60, entriesPerAcl: 20 };
export const HIGHEST_QUOTAS: Required<Quotas> = { rulesPerGroup: 1000, entriesPerAcl: 40 };

export function readSettings(path: string, props: CommonOptions, syntax: InputSyntax): Settings {
  return {
    allowAllOutbound: readBoolean(`${path}: allowAllOutbound`, props.allowAllOutbound, true),
    networkAcls: readBoolean(`${path}: networkAcls`, props.networkAcls, false),
    ephemeralPorts: readEphemeralPorts(`${path}: ephemeralPorts`, props.ephemeralPorts),
    quotas: readQuotas(`${path}: quotas`, props.quotas ?? {}),
    tags: readTags(`${path}: tags`, props.tags ?? {}, syntax),
    acknowledged: readWarningIds(`${path}: acknowledge`, props.acknowledge),
  };
}

export function readPorts(where: string, value: unknown): Traffic {
  const ports = value as Partial<Ports> | undefined;
  if (!ports?._traffic) fail('bad-ports', where, `${quote(value)} is no Ports. Make one, such as Ports.tcp(port).`);
  return ports._problem === undefined ? ports._traffic : fail('bad-ports', where, ports._problem);
}

export function readEphemeralPorts(where: string, ports: Ports | undefined): Required<Traffic> {
  const traffic = ports === undefined ? DEFAULT_EPHEMERAL_PORTS : readPorts(where, ports);
  if (hasPorts(traffic) && traffic.protocol === 'tcp') return traffic;
  return fail(
    'bad-ports',
    where,
    `${describeTraffic(traffic)} is no TCP range. Give a Ports.tcpRange: it serves UDP too.`,
  );
}

function readQuotas(where: string, quotas: Quotas): Required<Quotas> {
  refuseUnknownKeys(where, quotas, Object.keys(DEFAULT_QUOTAS), 'quotas');
  const read = (name: keyof Quotas): number =>
    readInteger(`${where}.${name}`, quotas[name] ?? DEFAULT_QUOTAS[name], 1, HIGHEST_QUOTAS[name]);
  return { rulesPerGroup: read('rulesPerGroup'), entriesPerAcl: read('entriesPerAcl') };
}

function readWarningIds(where: string, ids: readonly string[] | undefined): string[] {
  return readList(where, ids).map(
    (id) =>
      WARNING_IDS.find((known) => known === id) ??
      fail('bad-value', where, `${quote(id)} is no warning's id. Give one of: ${WARNING_IDS.join(', ')}.`),
  );
}
