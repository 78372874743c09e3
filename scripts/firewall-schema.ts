// The JSON Schema of the firewall file. Each platform's keys come from the catalog.
import { PLATFORMS } from '../lib/catalog';
import { hasOldDefault } from '../lib/firewall/edition';
import { optionsIn, partiesIn } from '../lib/firewall/inputs';
import { isSingleGroup, SINGLE_GROUP_PROPS } from '../lib/firewall/rancher-nodes';
import { HIGHEST_QUOTAS } from '../lib/firewall/settings';
import { groupBy, unique } from '../lib/model/collections';
import { FINDING_KINDS } from '../lib/model/firewall';
import type { Option, Platform } from '../lib/model/matrix';
import { HIGHEST_PORT } from '../lib/model/traffic';
import { WARNING_IDS } from '../lib/model/warnings';
import { readJson, ROOT } from './project';

type Schema = Record<string, unknown>;

const ref = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const described = (description: string, schema: Schema): Schema =>
  '$ref' in schema ? { description, allOf: [schema] } : { description, ...schema };
const oneOrList = (item: Schema, minItems = 1): Schema => ({ anyOf: [item, { type: 'array', minItems, items: item }] });
const orEmpty = (schema: Schema): Schema => ({ anyOf: [{ type: 'null' }, schema] });
const integer = (minimum: number, maximum: number): Schema => ({ type: 'integer', minimum, maximum });
const mapOf = (values: Schema): Schema => ({ type: 'object', additionalProperties: values });
const record = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  required,
  additionalProperties: false,
  properties,
});

const TEXT = { type: 'string', pattern: '\\S' };
const BOOLEAN = { type: 'boolean' };
const HOSTS = ref('hosts');
const PORTS = oneOrList(ref('ports'));
const VERSION = described('major.minor, in quotes. An editor would take 2.10 for the number 2.1.', { type: 'string' });

const COMMON_KEYS: Record<string, Schema> = {
  platform: described('A platform, or the path of a matrix file from this file.', {
    type: 'string',
    examples: Object.keys(PLATFORMS),
  }),
  version: VERSION,
  upgradeFrom: VERSION,
  vpc: described("The VPC's ID, or a $name.", TEXT),
  allowAllOutbound: described('If false, new groups and ACLs let out only the flows.', BOOLEAN),
  networkAcls: described('Whether each subnet of a role gets a network ACL.', BOOLEAN),
  openAclsWithinCluster: described("Whether the ACLs allow all traffic between the roles' subnets.", BOOLEAN),
  ephemeralPorts: described('The ports that ACLs let replies go to.', {
    type: 'string',
    pattern: '^(tcp )?[0-9]+( ?- ?[0-9]+)?$',
  }),
  sshClients: HOSTS,
  extraFlows: described("Flows that the vendor's table lacks.", orEmpty(oneOrList(ref('extraFlow'), 0))),
  quotas: orEmpty(
    record(Object.fromEntries(Object.entries(HIGHEST_QUOTAS).map(([name, most]) => [name, integer(1, most)]))),
  ),
  tags: orEmpty(mapOf({ type: 'string' })),
  acknowledge: described('Warnings to silence.', orEmpty(oneOrList({ enum: WARNING_IDS }, 0))),
};

const MATRIX_KEYS: Record<string, Schema> = {
  matrix: described('In place of platform: a matrix, with the fields of a matrix file.', { type: 'object' }),
  parties: described("Where a matrix's parties are.", orEmpty(mapOf(HOSTS))),
  options: described("Which of a matrix's options are on.", orEmpty(mapOf(BOOLEAN))),
};

export function firewallSchema(): Schema {
  const { definitions } = readJson<{ definitions: { ports: Schema } }>(ROOT, 'schema/matrix-1.schema.json');
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A cluster-firewall firewall file, format 1',
    description:
      'A whole firewall. The cluster-firewall command also checks names, ranges, and which options go together.',
    ...record(
      {
        $schema: { type: 'string' },
        formatVersion: { enum: [1, '1'] },
        vpc: described("The VPC's ID, or a $name, for the entries that give none.", TEXT),
        hosts: described('Names for hosts that several entries use.', orEmpty(mapOf(HOSTS))),
        clusters: described(
          "One entry for each construct, with that construct's props.",
          orEmpty(mapOf(ref('cluster'))),
        ),
        accept: described('Findings that are not to fail the check.', orEmpty(oneOrList(ref('acceptance'), 0))),
        stack: described('Written by synthesis: the template, and what each $name is in it.', ref('stack')),
      },
      'formatVersion',
    ),
    definitions: {
      ports: definitions.ports,
      hosts: hostsSchema(),
      extraFlow: record(
        { source: HOSTS, destination: HOSTS, ports: PORTS, purpose: TEXT },
        'source',
        'destination',
        'ports',
        'purpose',
      ),
      cluster: clusterSchema(),
      acceptance: acceptanceSchema(),
      stack: record(
        { path: TEXT, name: TEXT, template: TEXT, references: mapOf(record({ value: {}, template: TEXT }, 'value')) },
        'path',
        'template',
      ),
    },
  };
}

function hostsSchema(): Schema {
  const texts = oneOrList(TEXT);
  const most = HIGHEST_QUOTAS.rulesPerGroup;
  return {
    anyOf: [
      described('A range, a name from hosts, CLUSTER.ROLE, a $name, anywhere, anywhere-ipv6 or none.', TEXT),
      { type: 'array', items: HOSTS },
      record({ group: texts, allowAllOutbound: BOOLEAN }, 'group'),
      record({ peerGroup: TEXT, account: { type: ['string', 'integer'] } }, 'peerGroup'),
      record({ prefixList: TEXT, maxEntries: integer(1, most), cidrs: oneOrList(TEXT, 0) }, 'prefixList', 'maxEntries'),
      record({ subnet: TEXT, cidr: texts, ipv6Cidr: texts }, 'subnet'),
      record({ covering: integer(1, most), cidrs: oneOrList(TEXT, 0) }, 'covering', 'cidrs'),
      record({ ipv6Cidr: TEXT }, 'ipv6Cidr'),
    ],
  };
}

function clusterSchema(): Schema {
  const platforms = Object.values(PLATFORMS);
  const parties = platforms.flatMap((platform) => partiesIn(platform, platform.editions));
  const options = platforms.flatMap(({ editions }) => editions.flatMap((edition) => edition.options));
  const isPlatform = (pattern: string): Schema => ({
    required: ['platform'],
    properties: { platform: { type: 'string', pattern } },
  });
  const onlyKeys = (keys: readonly string[]): Schema => ({
    propertyNames: { enum: unique([...Object.keys(COMMON_KEYS), ...keys]) },
  });
  return {
    type: 'object',
    oneOf: [{ required: ['platform'] }, { required: ['matrix'] }],
    properties: {
      ...COMMON_KEYS,
      ...MATRIX_KEYS,
      ...Object.fromEntries(SINGLE_GROUP_PROPS.map((name) => [name, TEXT])),
      ...Object.fromEntries(parties.map((name) => [name, HOSTS])),
      ...Object.fromEntries(
        [...groupBy(options, ({ name }) => name)].map(([name, cases]) => [name, optionSchema(cases)]),
      ),
    },
    allOf: [
      ...Object.entries(PLATFORMS).flatMap(([name, platform]) => [
        { if: isPlatform(`^${name}(@.*)?$`), then: onlyKeys(keysOf(platform)) },
        ...(hasOldDefault(platform) ? [{ if: isPlatform(`^${name}$`), then: { required: ['version'] } }] : []),
      ]),
      { if: isPlatform(`^(${Object.keys(PLATFORMS).join('|')})(@.*)?$`), else: onlyKeys(Object.keys(MATRIX_KEYS)) },
    ],
  };
}

function keysOf(platform: Platform): string[] {
  const { editions } = platform;
  return [
    ...partiesIn(platform, editions),
    ...optionsIn(editions),
    ...(isSingleGroup(platform) ? SINGLE_GROUP_PROPS : []),
  ];
}

/** An option that has no choices on some platform is a port there. */
function optionSchema(cases: readonly Option[]): Schema {
  if (cases.some(({ choices }) => !choices)) return integer(1, HIGHEST_PORT);
  const choices = unique(cases.flatMap((option) => option.choices ?? []));
  if (cases[0].isList) return orEmpty(oneOrList({ enum: choices }, 0));
  return typeof choices[0] === 'boolean' ? BOOLEAN : { enum: choices };
}

function acceptanceSchema(): Schema {
  const fields = {
    group: described('A party, such as prod.server, or the name of a security group or an ACL.', HOSTS),
    peer: HOSTS,
    ports: PORTS,
    reason: TEXT,
    until: described('The last day on which the entry counts.', {
      type: 'string',
      pattern: '^[0-9]{4}-[0-9]{2}-[0-9]{2}$',
    }),
    kind: { enum: FINDING_KINDS },
    direction: { enum: ['ingress', 'egress'] },
  };
  return {
    ...record(fields, 'group', 'reason'),
    if: { properties: { kind: { const: 'excess' } } },
    then: { required: ['peer', 'ports'] },
  };
}
