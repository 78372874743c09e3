// The evidence for a guess, in words.
import type { Evidence } from '../discover/discovery';
import type { CarrierKind } from '../inventory/carrier';
import { type Resource, SecurityGroup } from '../inventory/inventory';
import { unique } from '../model/collections';
import { quote } from '../model/errors';
import { listSome } from '../model/suggest';
import { byPort, describeTraffic } from '../model/traffic';

const MOST_REASONS = 4;
const CARRIERS: Partial<Record<CarrierKind, string>> = {
  eksCluster: 'an EKS cluster',
  nodeGroup: 'an EKS node group',
  loadBalancer: 'a load balancer',
};

/** `sg-0abc (prod-servers)`. A logical ID or an address says enough by itself. */
export function labelOfResource(resource: Resource): string {
  const { text } = resource.name;
  const name = (resource instanceof SecurityGroup ? resource.groupName : undefined) ?? resource.tags.get('Name');
  return name !== undefined && /^[a-z]+-[\da-z]+$/.test(text) ? `${text} (${name})` : text;
}

/** Clauses with semicolons between them, and no full stop. */
export function reasonsOf(evidence: readonly Evidence[]): string {
  return unique(evidence.map(reasonOf)).slice(0, MOST_REASONS).join('; ');
}

function reasonOf(evidence: Evidence): string {
  switch (evidence.type) {
    case 'tag':
      return `${labelOfResource(evidence.on)} has the tag ${quote(evidence.key)} = ${quote(evidence.value)}`;
    case 'name':
      return evidence.text === evidence.on.name.text
        ? `the name ${quote(evidence.text)}`
        : `${evidence.on.name.text} is named ${quote(evidence.text)}`;
    case 'description':
      return `${labelOfResource(evidence.on)} is described as ${quote(evidence.text)}`;
    case 'carrier':
      return `${labelOfResource(evidence.on)} is ${CARRIERS[evidence.on.kind]}`;
    case 'machines':
      return `its machines are ${listSome(evidence.carriers.map(labelOfResource))}`;
    case 'ports':
      return evidence.traffics.length > 0
        ? `rules for ${listSome(unique([...evidence.traffics].sort(byPort).map(describeTraffic)))}`
        : 'no other role is left for it';
    case 'shared':
      return `${labelOfResource(evidence.on)} seems to be on every node, though the files show no machine that has it`;
    case 'exposed':
      return `${labelOfResource(evidence.on)} is open to the world and seems to be this cluster's, so it is checked too`;
    case 'versions':
      return evidence.versions.length > 1
        ? `the rules do not tell ${evidence.versions.join(' from ')}`
        : `the rules best fit the table of ${evidence.versions[0]}`;
    case 'flag':
      return 'you gave it';
    case 'default':
      return 'nothing suggests another';
    case 'noOtherPlatform':
      return 'no tag, name or port is that of a distribution, which leaves upstream Kubernetes';
    case 'notSeen':
      return 'no group or rule shows one';
    case 'onlyHttps':
      return 'the control plane takes HTTPS from the nodes, and nothing for etcd';
    case 'onlyThroughBalancer':
      return 'clients are allowed only through a load balancer';
  }
}
