export const WARNING_IDS = [
  'cluster-firewall:acl-ranges-assumed',
  'cluster-firewall:acl-replies-open',
  'cluster-firewall:default-vpc',
  'cluster-firewall:extra-addresses',
  'cluster-firewall:missing-party',
  'cluster-firewall:nearest-edition',
  'cluster-firewall:nothing-written',
  'cluster-firewall:old-edition',
  'cluster-firewall:open-to-world',
  'cluster-firewall:outbound-not-written',
  'cluster-firewall:undecided-option',
] as const;

export interface Warning {
  readonly id: (typeof WARNING_IDS)[number];
  readonly text: string;
}
