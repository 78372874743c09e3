import type { ClusterFlow, InputSyntax, Party } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { ExtraFlow } from '../model/flow';
import { placesOf } from '../model/hosts';
import { readPortList, readPurpose } from './flow-fields';
import { isNobody, readParty } from './party';
import { readList, refuseUnknownKeys } from './values';

export interface ExtraFlowContext {
  readonly path: string;
  readonly syntax: InputSyntax;
  /** Each party of the construct, or nothing for one that was omitted. */
  readonly parties: ReadonlyMap<string, Party | undefined>;
}

export interface ExtraFlows {
  /** The ends that are no party of the construct. Each is named after its prop. */
  readonly parties: Party[];
  readonly flows: ClusterFlow[];
}

const FIELDS: readonly (keyof ExtraFlow)[] = ['source', 'destination', 'ports', 'purpose'];

export function readExtraFlows(extraFlows: readonly ExtraFlow[] | undefined, context: ExtraFlowContext): ExtraFlows {
  const read = readList(`${context.path}: extraFlows`, extraFlows).map((flow, index) =>
    readExtraFlow(`extraFlows[${index}]`, flow, context),
  );
  return { parties: read.flatMap((each) => each.parties), flows: read.flatMap((each) => each.flows) };
}

function readExtraFlow(name: string, flow: ExtraFlow, context: ExtraFlowContext): ExtraFlows {
  const where = `${context.path}: ${name}`;
  refuseUnknownKeys(where, flow, FIELDS, 'a flow');
  const sources = readEnd(`${name}.source`, flow.source, context);
  const destinations = readEnd(`${name}.destination`, flow.destination, context);
  const purpose = readPurpose(`${where}.purpose`, flow.purpose, context.syntax);
  const traffics = readPortList(`${where}.ports`, flow.ports).map((ports) => ports._traffic);

  const shared = { purpose, citation: `${name} of ${context.path}`, extraFlow: name };
  return {
    parties: [...sources, ...destinations].filter((party) => !context.parties.has(party.name)),
    flows: sources.flatMap((source) =>
      destinations.flatMap((destination) =>
        traffics.map((each) => ({ source: source.name, destination: destination.name, ...each, ...shared })),
      ),
    ),
  };
}

function readEnd(name: string, hosts: unknown, context: ExtraFlowContext): Party[] {
  const places = placesOf(hosts);
  const named = places.flatMap((place) =>
    place.kind === 'role' ? [namedParty(`${context.path}: ${name}`, place.name, context.parties)] : [],
  );
  const others = places.filter((place) => place.kind !== 'role');
  return [...named, readParty(context.path, name, others, context.syntax)].filter((party) => !isNobody(party));
}

function namedParty(where: string, name: string, parties: ExtraFlowContext['parties']): Party {
  if (!parties.has(name)) {
    fail(
      'unknown-party',
      where,
      `${quote(name)} is no party of this construct. Give one of: ${[...parties.keys()].join(', ')}.`,
    );
  }
  return (
    parties.get(name) ??
    fail('unknown-party', where, `${quote(name)} is not set. Give the construct that prop, or Hosts.none().`)
  );
}
