// The one validator. Props, an entry of a firewall file and the flags all pass through it. It creates nothing.
import type { MatrixOptions } from '../catalog/user-matrix';
import { openAclFlows } from '../model/acl-needs';
import type { Cluster, ClusterFlow, GroupSpec, InputSyntax, Party } from '../model/cluster';
import { groupDescription, ROLE_TAG } from '../model/description';
import { fail, quote, wrongType } from '../model/errors';
import type { Platform } from '../model/matrix';
import { type Origin, originIn } from '../model/origin';
import type { CommonOptions } from '../model/props';
import { partiesOfKind } from '../model/table';
import { chooseEditions } from './edition';
import { flowsOfExtraRow, readExtraFlows } from './extra-flows';
import { readInputs } from './inputs';
import { readParties } from './parties';
import { isNobody } from './party';
import { missingPartyWarnings, unusedPartyWarnings } from './party-warnings';
import { checkPods } from './pods';
import { isSingleGroup, readSingleGroup, SINGLE_GROUP_PROPS } from './rancher-nodes';
import { readMatrix } from './read-matrix';
import { COMMON_PROPS, readSettings } from './settings';
import { chooseTable } from './table';
import { readEntries } from './values';
import { flowsOwnedByConstruct } from './vendor-flows';

/** Where a cluster's rows come from. */
export type TableSource = Platform | 'matrix prop';

export interface ClusterContext {
  readonly path: string;
  readonly syntax: InputSyntax;
  /** By default, the construct at `path`. */
  readonly origin?: Origin;
  /** The ID that the VPC prop gives. */
  readonly vpcId?: string;
}

/** Checks a cluster's props, applies the defaults, and works out its parties and flows. */
export function readCluster(source: TableSource, props: CommonOptions, context: ClusterContext): Cluster {
  const { path, syntax, vpcId, origin = originIn(path) } = context;
  readEntries(origin, props);
  const platform = source === 'matrix prop' ? readMatrixProp(origin, props, syntax) : source;
  const chosenEditions = chooseEditions(origin, platform, props);
  const otherProps = [
    syntax.vpcProp,
    ...(syntax.frameworkProps ?? []),
    ...COMMON_PROPS,
    ...(source === 'matrix prop' ? ['matrix'] : []),
    ...(isSingleGroup(platform) ? SINGLE_GROUP_PROPS : []),
  ];
  const inputs = readInputs(props, { origin, syntax, platform, editions: chosenEditions.editions, otherProps });
  refuseBadVpc(origin, props, context);

  const settings = readSettings(origin, props, syntax);
  const naming = readSingleGroup(origin, props, settings.tags, syntax);
  const { table, warnings: optionWarnings } = chooseTable(platform, chosenEditions, inputs, syntax.notation);
  const specOf = (role: string): GroupSpec => ({
    role,
    name: naming.groupName,
    description: naming.groupDescription ?? groupDescription(platform.name, role),
    allowAllOutbound: settings.allowAllOutbound,
    tags: { ...settings.tags, [ROLE_TAG]: role },
  });
  const byName = readParties(table, { path, syntax, inputs, specOf });
  const extra = readExtraFlows(origin.at('extraFlows'), props.extraFlows, { path, syntax, parties: byName });
  const extraFlows = extra.rows.flatMap(flowsOfExtraRow);

  const present = [...byName.values()].filter((party): party is Party => party !== undefined && !isNobody(party));
  const parties = [...present, ...extra.parties];
  refuseUnwritableGroups(parties);
  const podWarnings = checkPods(table, present, inputs, syntax);
  const names = new Set(present.map((party) => party.name));
  const vendorFlows = flowsOwnedByConstruct(platform, table.flows, names);
  const hasBothEnds = (flow: ClusterFlow): boolean => names.has(flow.source) && names.has(flow.destination);
  // Flags may leave out any party, and write no rules.
  const partyWarnings =
    syntax.notation === 'flags'
      ? []
      : [
          ...missingPartyWarnings(vendorFlows, byName, table.outsideParties, settings.allowAllOutbound),
          ...unusedPartyWarnings(
            [...table.flows, ...extraFlows],
            present,
            platform.roles,
            (name) => inputs.values.has(name),
            partiesOfKind(table, 'pods'),
          ),
        ];

  return {
    path,
    origin,
    notation: syntax.notation,
    table,
    vpcId,
    ...settings,
    ...naming,
    parties,
    omittedParties: [...byName.keys()].filter((name) => !byName.get(name)),
    flows: [...vendorFlows.filter(hasBothEnds), ...extraFlows],
    extraFlows: extra.rows,
    aclFlows: settings.openAclsWithinCluster ? openAclFlows(present) : [],
    warnings: [...chosenEditions.warnings, ...optionWarnings, ...podWarnings, ...partyWarnings],
  };
}

function readMatrixProp(origin: Origin, { matrix }: Partial<MatrixOptions>, syntax: InputSyntax): Platform {
  if (matrix === undefined) fail('bad-matrix', origin, 'matrix is not set. Give your roles and flows there.');
  if (typeof matrix === 'string') {
    const wayOut = syntax.notation === 'props' ? 'load it with MatrixFile.read(path)' : 'give its path as platform';
    fail('bad-value', origin.at('matrix'), `${wrongType(matrix, 'a matrix')} If that is a file, ${wayOut}.`);
  }
  return readMatrix(origin.at('matrix'), matrix, syntax);
}

function refuseBadVpc(origin: Origin, props: object, { syntax: { vpcProp }, vpcId }: ClusterContext): void {
  const given = (props as Record<string, unknown>)[vpcProp];
  if (given !== undefined && (typeof vpcId !== 'string' || vpcId === '')) {
    const wanted = vpcProp === 'vpc' ? 'a VPC construct, and not its ID' : "the VPC's ID";
    fail('no-vpc', origin.at(vpcProp), `${quote(given)} names no VPC. Give ${wanted}.`);
  }
}

function refuseUnwritableGroups(parties: readonly Party[]): void {
  for (const party of parties) {
    const problem = party.groups.find((group) => group.problem !== undefined)?.problem;
    if (problem !== undefined) fail('unwritable-group', party.origin, problem);
  }
}
