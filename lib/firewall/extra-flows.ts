import type { ClusterFlow, ExtraRow, InputSyntax, Party } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { ExtraFlow } from '../model/flow';
import { placesOf } from '../model/hosts';
import type { Origin } from '../model/origin';
import { suggest } from '../model/suggest';
import { readPortList, readPurpose } from './flow-fields';
import { inNotation } from './notation';
import type { PartiesByName } from './parties';
import { isNobody, readParty } from './party';
import { readList, refuseUnknownKeys } from './values';

export interface ExtraFlowContext {
  readonly path: string;
  readonly syntax: InputSyntax;
  readonly parties: PartiesByName;
}

export interface ExtraFlows {
  /** The ends that are not parties of the table. Each is named after its prop, such as `extraFlows[0].source`. */
  readonly parties: Party[];
  readonly rows: ExtraRow[];
}

export const EXTRA_FLOW_FIELDS: readonly (keyof ExtraFlow)[] = ['source', 'destination', 'ports', 'purpose'];

export function readExtraFlows(
  origin: Origin,
  extraFlows: readonly ExtraFlow[] | undefined,
  context: ExtraFlowContext,
): ExtraFlows {
  const read = readList(origin, extraFlows).map((flow, index) =>
    readExtraFlow(origin.at(index), `extraFlows[${index}]`, flow, context),
  );
  return { parties: read.flatMap((each) => each.parties), rows: read.flatMap((each) => each.rows) };
}

export function flowsOfExtraRow({ name, sources, destinations, traffics, purpose, citation }: ExtraRow): ClusterFlow[] {
  return sources.flatMap((source) =>
    destinations.flatMap((destination) =>
      traffics.map((traffic) => ({ source, destination, ...traffic, purpose, citation, extraFlow: name })),
    ),
  );
}

function readExtraFlow(origin: Origin, name: string, flow: ExtraFlow, context: ExtraFlowContext): ExtraFlows {
  refuseUnknownKeys(origin, flow, EXTRA_FLOW_FIELDS);
  const [sources, destinations] = (['source', 'destination'] as const).map((end) =>
    readEnd(origin.at(end), `${name}.${end}`, flow[end], context),
  );
  const row = {
    name,
    sources: sources.map((party) => party.name),
    destinations: destinations.map((party) => party.name),
    purpose: readPurpose(origin.at('purpose'), flow.purpose, context.syntax),
    traffics: readPortList(origin.at('ports'), flow.ports, context.syntax).map((ports) => ports._traffic),
    citation: `${name} of ${context.path}`,
  };
  return { parties: [...sources, ...destinations].filter((party) => !context.parties.has(party.name)), rows: [row] };
}

function readEnd(origin: Origin, name: string, hosts: unknown, context: ExtraFlowContext): Party[] {
  const places = placesOf(hosts);
  const named = places.flatMap((place) =>
    place.kind === 'role' ? [namedParty(place.origin ?? origin, place.name, context)] : [],
  );
  const others = places.filter((place) => place.kind !== 'role');
  return [...named, readParty(origin, name, others, context.syntax)].filter((party) => !isNobody(party));
}

function namedParty(origin: Origin, name: string, { parties, syntax }: ExtraFlowContext): Party {
  if (!parties.has(name))
    fail(
      'unknown-party',
      origin,
      `${quote(name)} is not a party of this cluster. ${suggest(name, [...parties.keys()])}`,
    );
  const wayOut = inNotation(syntax.notation, 'Say where that party is, or give it Hosts.none().');
  return parties.get(name) ?? fail('unknown-party', origin, `${quote(name)} is not set. ${wayOut}`);
}
