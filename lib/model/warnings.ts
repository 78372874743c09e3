export const WARNING_IDS = [
  'cluster-firewall:acl-ranges-assumed',
  'cluster-firewall:acl-replies-open',
  'cluster-firewall:default-provider',
  'cluster-firewall:default-vpc',
  'cluster-firewall:eks-cluster-group',
  'cluster-firewall:extra-addresses',
  'cluster-firewall:internet-facing-balancer',
  'cluster-firewall:missing-party',
  'cluster-firewall:nearest-edition',
  'cluster-firewall:no-registry',
  'cluster-firewall:nothing-written',
  'cluster-firewall:old-edition',
  'cluster-firewall:open-to-world',
  'cluster-firewall:outbound-not-written',
  'cluster-firewall:source-destination-check',
  'cluster-firewall:undecided-option',
] as const;

export interface Warning {
  readonly id: (typeof WARNING_IDS)[number];
  readonly text: string;
  /** Set if the warning is that this party is set in vain. */
  readonly unusedParty?: string;
}
