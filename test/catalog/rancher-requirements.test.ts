import { RancherServerRequirements as Requirements } from '../../lib';

// Rancher 2.0 node requirements: operating systems, hardware and software.

test('lists the systems and Docker versions, and says whose they are', () => {
  expect(Requirements.operatingSystems().map(({ name, oldestVersion }) => `${name} ${oldestVersion}`)).toEqual([
    'Ubuntu 16.04',
    'Red Hat Enterprise Linux 7.5',
    'RancherOS 1.4',
    'Windows Server 1803',
  ]);
  expect(Requirements.dockerVersions()).toEqual(['1.12.6', '1.13.1', '17.03.2']);
  expect(Requirements.windowsDockerVersions()).toEqual(['17.06']);
  expect(Requirements.EDITION).toBe('2.0');
});

test.each([
  [0, 0, 'Small', 4, 16],
  [5, 50, 'Small', 4, 16],
  [6, 50, 'Medium', 8, 32],
  [5, 51, 'Medium', 8, 32],
  [100, 500, 'Medium', 8, 32],
])('%d clusters with %d nodes are %s', (clusters, nodes, deploymentSize, vCpus, memoryGb) => {
  expect(Requirements.hardwareFor(clusters, nodes)).toEqual({ deploymentSize, vCpus, memoryGb });
});

test.each([
  [101, 1, /the vendor gives no figure for 101 clusters and 1 nodes.*Rancher 2\.0 ends at "Medium"/],
  [1, 501, /the vendor gives no figure/],
  [-1, 1, /clusters: -1 is not a valid count/],
  [1, 2.5, /nodes: 2\.5 is not a valid count/],
  [1, '5', /nodes: "5" is not a valid count/],
])('%d clusters with %j nodes get no figure', (clusters, nodes: any, message) => {
  expect(() => Requirements.hardwareFor(clusters, nodes)).toThrow(message);
});
