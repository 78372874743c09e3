import { fail, quote } from '../../../model/errors';
import { REQUIREMENTS_PAGE } from './common';

/** The hardware that each instance running Rancher 2.0 needs. */
export interface RancherServerHardware {
  /** The vendor's name for the deployment's size. */
  readonly deploymentSize: string;

  /** The number of virtual CPUs. */
  readonly vCpus: number;

  /** The memory in GB, as the vendor states it. */
  readonly memoryGb: number;
}

/** An operating system that Rancher 2.0 supports, in its 64-bit form. */
export interface RancherServerSystem {
  /** The system's name. */
  readonly name: string;

  /** The oldest supported release. Later ones are supported too. */
  readonly oldestVersion: string;
}

const SIZES = [
  { maxClusters: 5, maxNodes: 50, hardware: { deploymentSize: 'Small', vCpus: 4, memoryGb: 16 } },
  { maxClusters: 100, maxNodes: 500, hardware: { deploymentSize: 'Medium', vCpus: 8, memoryGb: 32 } },
];

/**
 * The requirements for the instances that run Rancher, from the node requirements of **Rancher 2.0**. Later versions
 * support different operating systems and need more resources.
 */
export class RancherServerRequirements {
  /** The Rancher version that these requirements apply to. */
  public static readonly EDITION: string = '2.0';

  /** The vendor's page. */
  public static readonly CITATION: string = REQUIREMENTS_PAGE;

  /** The supported operating systems. */
  public static operatingSystems(): RancherServerSystem[] {
    return [
      { name: 'Ubuntu', oldestVersion: '16.04' },
      { name: 'Red Hat Enterprise Linux', oldestVersion: '7.5' },
      { name: 'RancherOS', oldestVersion: '1.4' },
      { name: 'Windows Server', oldestVersion: '1803' },
    ];
  }

  /** The supported versions of Docker on Linux. RancherOS has to be switched to one of them. */
  public static dockerVersions(): string[] {
    return ['1.12.6', '1.13.1', '17.03.2'];
  }

  /** The supported versions of Docker on Windows. */
  public static windowsDockerVersions(): string[] {
    return ['17.06'];
  }

  /**
   * The hardware that each instance needs. Throws above 100 clusters or 500 nodes, because the vendor's table ends
   * there.
   *
   * @param clusters How many clusters Rancher manages.
   * @param nodes How many nodes they have in all.
   */
  public static hardwareFor(clusters: number, nodes: number): RancherServerHardware {
    const where = 'RancherServerRequirements.hardwareFor';
    for (const [name, count] of Object.entries({ clusters, nodes })) {
      if (!Number.isInteger(count) || count < 0) {
        fail(
          'bad-value',
          `${where}: ${name}`,
          `${quote(count)} is not a valid count. Give a whole number from 0 up, not a string or a token.`,
        );
      }
    }
    const size = SIZES.find(({ maxClusters, maxNodes }) => clusters <= maxClusters && nodes <= maxNodes);
    if (size) return { ...size.hardware };

    const { maxClusters, maxNodes, hardware } = SIZES[SIZES.length - 1];
    return fail(
      'no-vendor-figure',
      where,
      `the vendor gives no figure for ${clusters} clusters and ${nodes} nodes. The table of Rancher ${RancherServerRequirements.EDITION} ends at ` +
        `"${hardware.deploymentSize}", ${maxClusters} clusters and ${maxNodes} nodes. For a larger deployment, ask Rancher.`,
    );
  }

  private constructor() {
    // All members are static.
  }
}
