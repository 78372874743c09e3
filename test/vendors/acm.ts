import type { VendorTable } from './vendor-table';

// Red Hat ACM 2.6 networking, section by section.
export const ACM_TABLE = `
  hub    out tcp 443      spokes          # hub cluster
  hub    out tcp 6443     spokes
  hub    out tcp 443      channelSource
  hub    in  tcp 443      spokes
  hub    in  tcp 6443     spokes
  hub    out tcp 443      objectStore
  hub    out tcp 443      imageRegistry
  spokes in  tcp 443      hub             # managed cluster
  spokes in  tcp 6443     hub
  spokes out tcp 443      imageRegistry
  spokes out tcp 443      hub
  spokes out tcp 6443     hub
  spokes out tcp 443      channelSource
  hub    out tcp 443      bmc             # infrastructure operator
  hub    out all all      libvirtHost     # Hive
  hub    in  all all      libvirtHost
  hub    out tcp 443,6443 hostedClusters  # hosted control planes
  hub    in  tcp 443,6443 hostedClusters
  hub    out tcp 443      cloudApi
`;

export const DISCONNECTED_ROWS = `
  hub    out tcp 80       bmc
`;

export const ACM: VendorTable = {
  construct: 'AcmHubSpokeRules',
  roles: ['hub', 'spokes'],
  options: { disconnected: [false, true] },
  rows: ({ disconnected }) => ACM_TABLE + (disconnected ? DISCONNECTED_ROWS : ''),
};
