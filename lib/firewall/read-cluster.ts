import type { Cluster, ClusterFlow, InputSyntax, Party } from '../model/cluster';
import { groupDescription, ROLE_TAG } from '../model/description';
import { fail, quote } from '../model/errors';
import type { WritableGroup } from '../model/host-set';
import type { Platform } from '../model/matrix';
import type { CommonOptions } from '../model/props';
import { castParties, outsidePartiesOf } from './parties';
import { chooseEditions } from './edition';
import { readExtraFlows } from './extra-flows';
import { readInputs } from './inputs';
import { chooseRows } from './options';
import { isNobody } from './party';
import { idlePartyWarnings, missingPartyWarnings } from './party-warnings';
import { COMMON_PROPS, readSettings } from './settings';
import { concerning, flowsOfEditions } from './vendor-flows';

/** A group that the back end is to create. */
export interface GroupSpec {
  readonly role: string;
  readonly name?: string;
  readonly description: string;
  readonly allowAllOutbound: boolean;
  readonly tags: Readonly<Record<string, string>>;
}

export interface DeclareContext {
  readonly path: string;
  readonly syntax: InputSyntax;
  /** The ID that the VPC prop gives. */
  readonly vpcId?: string;
  /** The role whose group is the construct itself. */
  readonly selfRole?: string;
  /** Props that the caller has read itself. */
  readonly ownProps?: readonly string[];
  /** For a construct whose parties and options are no props of their own. */
  readonly readInputs?: typeof readInputs;
  readonly createGroup: (spec: GroupSpec) => WritableGroup;
}

/** Checks a construct's props, has its groups created, and works out its flows. */
export function declare(platform: Platform, options: CommonOptions, context: DeclareContext): Cluster {
  const { path, syntax, vpcId } = context;
  const { editions, warnings: editionWarnings } = chooseEditions(path, platform, options);
  const otherProps = [syntax.vpcProp, ...COMMON_PROPS, ...(context.ownProps ?? [])];
  const inputs = (context.readInputs ?? readInputs)(path, options, { platform, editions, otherProps });
  refuseBadVpc(options, context);

  const settings = readSettings(path, options, syntax);
  const { allowAllOutbound } = settings;
  const chosen = editions.map((edition) => chooseRows(path, edition, inputs));
  const outsideParties = outsidePartiesOf(platform, editions);
  const createGroup = (role: string): WritableGroup =>
    context.createGroup({
      role,
      description: groupDescription(platform.name, role),
      allowAllOutbound,
      tags: { ...settings.tags, [ROLE_TAG]: role },
    });
  const cast = castParties(platform, outsideParties, { ...context, inputs, createGroup });
  const extra = readExtraFlows(options.extraFlows, { path, syntax, parties: cast });

  const present = [...cast.values()].filter((party): party is Party => party !== undefined && !isNobody(party));
  const parties = [...present, ...extra.parties];
  refuseUnwritableGroups(path, parties);
  const documented = flowsOfEditions(chosen.map(({ rows }) => rows));
  const names = new Set(present.map((party) => party.name));
  const vendorFlows = concerning(platform, documented, names);
  const hasBothEnds = (flow: ClusterFlow): boolean => names.has(flow.source) && names.has(flow.destination);

  return {
    path,
    roles: platform.roles,
    vpcId,
    ...settings,
    parties,
    flows: [...vendorFlows.filter(hasBothEnds), ...extra.flows],
    warnings: [
      ...editionWarnings,
      ...chosen.flatMap(({ warnings }) => warnings),
      ...missingPartyWarnings(vendorFlows, cast, outsideParties, allowAllOutbound),
      ...idlePartyWarnings([...documented, ...extra.flows], present),
    ],
  };
}

function refuseBadVpc(options: object, { path, syntax: { vpcProp }, vpcId }: DeclareContext): void {
  const given = (options as Record<string, unknown>)[vpcProp];
  if (given !== undefined && (typeof vpcId !== 'string' || vpcId === '')) {
    const wanted = vpcProp === 'vpc' ? 'a VPC construct' : "the VPC's ID";
    fail('no-vpc', `${path}: ${vpcProp}`, `${quote(given)} names no VPC. Give ${wanted}.`);
  }
}

function refuseUnwritableGroups(path: string, parties: readonly Party[]): void {
  for (const party of parties) {
    const problem = party.groups.find((group) => group.problem !== undefined)?.problem;
    if (problem !== undefined) fail('unwritable-group', `${path}: ${party.name}`, problem);
  }
}
