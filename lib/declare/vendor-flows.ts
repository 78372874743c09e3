import { unique } from '../model/collections';
import type { DeclaredFlow, Party } from '../model/declaration';
import type { Edition, Platform, Row } from '../model/matrix';
import type { Warning } from '../model/warnings';

/** One flow for each source, destination and port range of the rows that concern the construct. */
export function flowsOf(rows: readonly Row[], platform: Platform): DeclaredFlow[] {
  const flows = rows.flatMap(flowsOfRow);
  const { onlyRole } = platform;
  if (onlyRole === undefined) return flows;

  // A flow from clients to a load balancer belongs to the side behind that balancer, so that it is written once.
  const callers = new Set(flows.filter((flow) => flow.destination === onlyRole).map((flow) => flow.source));
  return flows.filter(({ source, destination }) =>
    platform.roles.includes(source) || platform.roles.includes(destination)
      ? source === onlyRole || destination === onlyRole
      : callers.has(destination),
  );
}

/** Names the omitted parties for want of which a group keeps a flow out, or in. */
export function missingPartyWarnings(
  flows: readonly DeclaredFlow[],
  parties: ReadonlyMap<string, Party | undefined>,
  outsideParties: Edition['outsideParties'],
  allowAllOutbound: boolean,
): Warning[] {
  const isMissing = (name: string): boolean => parties.get(name) === undefined && !outsideParties[name].optional;
  const groupsOf = (name: string): Party['groups'] => (parties.get(name)?.isRole && parties.get(name)?.groups) || [];
  const blocksOutbound = (name: string): boolean =>
    groupsOf(name).some(({ outbound }) => outbound === 'closed' || (outbound === 'unknown' && !allowAllOutbound));

  const missing = unique(
    flows.flatMap(({ source, destination }) => {
      if (isMissing(source) && groupsOf(destination).length > 0) return [source];
      return isMissing(destination) && blocksOutbound(source) ? [destination] : [];
    }),
  ).sort();
  const text =
    `The flows of these parties stay closed, since they are not set: ${missing.join(', ')}. ` +
    'Say where each is, or give it Hosts.none().';
  return missing.length > 0 ? [{ id: 'cluster-firewall:missing-party', text }] : [];
}

function flowsOfRow({
  from,
  to,
  ports,
  citation,
  erratum,
  purpose,
  oneWay,
  nodeLocal,
  admittedAs,
}: Row): DeclaredFlow[] {
  const shared = {
    purpose,
    citation: citation.url === undefined ? citation.title : `${citation.title}: ${citation.url}`,
    erratum: erratum && `${erratum.note} See ${erratum.evidence}`,
    oneWay,
    nodeLocal,
    admittedAs,
  };
  return from.flatMap((source) =>
    to.flatMap((destination) => ports.map((each) => ({ source, destination, ...each._traffic, ...shared }))),
  );
}
