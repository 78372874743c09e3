import type { Declaration, DeclaredFlow, Dialect, Party } from '../model/declaration';
import { fail, quote } from '../model/errors';
import type { Group } from '../model/host-set';
import type { Platform } from '../model/matrix';
import type { CommonOptions } from '../model/props';
import { castParties, outsidePartiesOf } from './cast';
import { chooseEdition, chooseRows } from './edition';
import { readExtraFlows } from './extra-flows';
import { isNobody } from './party';
import { COMMON_PROPS, readSettings } from './settings';
import { ROLE_TAG } from './text';
import { refuseUnknownKeys } from './values';
import { flowsOf, missingPartyWarnings } from './vendor-flows';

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
  readonly dialect: Dialect;
  /** The ID that the VPC prop gives. */
  readonly vpcId?: string;
  /** The role whose group is the construct itself. */
  readonly selfRole?: string;
  /** Props that the caller has read itself. */
  readonly ownProps?: readonly string[];
  readonly createGroup: (spec: GroupSpec) => Group;
}

/** Checks a construct's props, has its groups created, and works out its flows. */
export function declare(platform: Platform, options: CommonOptions, context: DeclareContext): Declaration {
  const { path, dialect, vpcId } = context;
  const props: Readonly<Record<string, unknown>> = { ...options };
  const { edition, warnings: editionWarnings } = chooseEdition(`${path}: version`, platform, options.version);
  const outsideParties = outsidePartiesOf(platform, edition);
  const ownProps = [...(context.ownProps ?? []), ...platform.roles, ...Object.keys(edition.options)];
  const knownProps = [dialect.vpcProp, ...COMMON_PROPS, ...ownProps, ...Object.keys(edition.outsideParties)];
  refuseUnknownKeys(path, options, knownProps, `${platform.name} ${edition.version}`);

  if (props[dialect.vpcProp] !== undefined && (typeof vpcId !== 'string' || vpcId === '')) {
    const wanted = dialect.vpcProp === 'vpc' ? 'a VPC construct' : "the VPC's ID";
    fail(`${path}: ${dialect.vpcProp}`, `${quote(props[dialect.vpcProp])} names no VPC. Give ${wanted}.`);
  }

  const settings = readSettings(path, options, dialect);
  const { allowAllOutbound } = settings;
  const { rows, warnings: optionWarnings } = chooseRows(path, edition, props);
  const createGroup = (role: string): Group =>
    context.createGroup({
      role,
      description: groupDescription(platform, role),
      allowAllOutbound,
      tags: { ...settings.tags, [ROLE_TAG]: role },
    });
  const cast = castParties(platform, edition, { path, dialect, props, selfRole: context.selfRole, createGroup });
  const extra = readExtraFlows(options.extraFlows, { path, dialect, parties: cast });

  const present = [...cast.values()].filter((party): party is Party => party !== undefined && !isNobody(party));
  const parties = [...present, ...extra.parties];
  refuseUnwritableGroups(path, parties);
  const vendorFlows = flowsOf(rows, platform);
  const names = new Set(present.map((party) => party.name));
  const hasBothEnds = (flow: DeclaredFlow): boolean => names.has(flow.source) && names.has(flow.destination);
  const missing = missingPartyWarnings(vendorFlows, cast, outsideParties, allowAllOutbound);

  return {
    path,
    vpcId,
    ...settings,
    parties,
    flows: [...vendorFlows.filter(hasBothEnds), ...extra.flows],
    warnings: [...editionWarnings, ...optionWarnings, ...missing],
  };
}

/** A new description replaces a deployed group, so this text never changes and holds no version or path. */
function groupDescription(platform: Platform, role: string): string {
  return `${platform.name} ${role} (cluster-firewall)`;
}

function refuseUnwritableGroups(path: string, parties: readonly Party[]): void {
  for (const party of parties) {
    const problem = party.groups.find((group) => group.problem !== undefined)?.problem;
    if (problem !== undefined) fail(`${path}: ${party.name}`, problem);
  }
}
