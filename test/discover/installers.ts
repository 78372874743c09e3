// Clusters in the style of well-known installers, each with what a person would say of it.
import { type Account, from, OFFICE, WORLD } from './accounts';

interface Case {
  readonly account: Account;
  /** The report's `guessed`. */
  readonly expected: object;
  /** The findings that are open to the world. */
  readonly world: string[];
}

const NODE_PORTS = ['tcp 30000-32767', 'udp 30000-32767'];
const tagAll = (names: string[], tags: Record<string, string>) => Object.fromEntries(names.map((name) => [name, tags]));

/** It has no fault. */
export const k3s = (name: string): Account => ({
  groups: {
    [`${name}-k3s-servers`]: [
      ...from([`${name}-k3s-servers`, `${name}-k3s-agents`], 'tcp 6443', 'tcp 10250', 'udp 8472'),
      ...from(OFFICE, 'tcp 6443'),
    ],
    [`${name}-k3s-agents`]: from([`${name}-k3s-servers`, `${name}-k3s-agents`], 'tcp 10250', 'udp 8472'),
  },
});

const [masters, nodes, bastion, apiElb] = ['masters', 'nodes', 'bastion', 'api-elb'].map(
  (each) => `${each}.shop.example.com`,
);
const CAPA = 'sigs.k8s.io/cluster-api-provider-aws';
const amongOpenShift = from(
  ['a', 'b'],
  ...['udp 6081', 'tcp 9000-9999', 'udp 9000-9999', 'tcp 10250-10259', 'tcp 1936', ...NODE_PORTS],
);

export const INSTALLERS: Record<string, Case> = {
  kops: {
    account: {
      groups: {
        [masters]: [
          ...from(masters, 'all'),
          ...from(nodes, 'tcp 1-2379', 'tcp 2382-65535', 'udp 1-65535'),
          ...from(apiElb, 'tcp 443'),
          ...from(bastion, 'tcp 22'),
        ],
        [nodes]: [...from([masters, nodes], 'all'), ...from(bastion, 'tcp 22')],
        [bastion]: from(WORLD, 'tcp 22'),
        [apiElb]: from(WORLD, 'tcp 443'),
      },
      tags: tagAll([masters, nodes, bastion, apiElb], { KubernetesCluster: 'shop.example.com' }),
    },
    expected: {
      name: 'shop-example-com',
      platform: 'kubeadm',
      options: { apiPort: 443 },
      parties: { controlPlane: [masters], worker: [nodes], apiLoadBalancer: [apiElb], sshClients: [bastion] },
    },
    world: [`excess ${apiElb} ingress tcp 443 ${WORLD}`],
  },

  'Cluster API': {
    account: {
      groups: {
        a: [
          ...from(['a', 'b', 'c'], 'tcp 6443'),
          ...from('a', 'tcp 2379', 'tcp 2380'),
          ...from(['a', 'b'], 'tcp 179', '4'),
        ],
        b: [...from(['a', 'b'], 'tcp 10250', 'tcp 179', '4'), ...from(WORLD, 'tcp 30000-32767')],
        c: from(OFFICE, 'tcp 6443'),
      },
      instances: { one: ['a', 'b'], two: ['b'] },
      balancers: { front: ['c'] },
      tags: Object.fromEntries(
        Object.entries({ a: 'controlplane', b: 'node', c: 'apiserver-lb', one: 'control-plane', two: 'node' }).map(
          ([name, role]) => [name, { [`${CAPA}/cluster/shop`]: 'owned', [`${CAPA}/role`]: role }],
        ),
      ),
    },
    expected: {
      name: 'shop',
      platform: 'kubeadm',
      options: { cni: 'calico' },
      parties: { controlPlane: ['a', 'b'], worker: ['b'], apiLoadBalancer: ['c'], apiClients: [OFFICE] },
    },
    world: [`excess b ingress tcp 30000-32767 ${WORLD}`],
  },

  // Nothing names a platform, and K3s has most of these ports too.
  Typhoon: {
    account: {
      groups: {
        'shop-controller': [
          ...from(WORLD, 'tcp 6443'),
          ...from('shop-controller', 'tcp 2379-2380'),
          ...from(['shop-controller', 'shop-worker'], 'tcp 10250', 'udp 8472'),
          ...from('shop-worker', 'tcp 2381', 'tcp 9100', 'tcp 10249', 'tcp 10257', 'tcp 10259'),
        ],
        'shop-worker': [
          ...from(WORLD, 'tcp 80', 'tcp 443', 'tcp 10254'),
          ...from(['shop-controller', 'shop-worker'], 'tcp 10250', 'udp 8472'),
          ...from('shop-worker', 'tcp 9100', 'tcp 10249'),
        ],
      },
    },
    expected: {
      name: 'shop',
      platform: 'kubeadm',
      options: { cni: 'flannel', addOns: ['kube-prometheus'] },
      parties: { controlPlane: ['shop-controller'], worker: ['shop-worker'] },
    },
    world: [`excess shop-controller ingress tcp 6443 ${WORLD}`, `excess shop-worker ingress tcp 10254 ${WORLD}`],
  },

  'OpenShift, by its ports alone': {
    account: {
      groups: {
        a: [...amongOpenShift, ...from(['a', 'b'], 'tcp 6443', 'tcp 22623'), ...from('a', 'tcp 2379-2380')],
        b: amongOpenShift,
      },
    },
    expected: { platform: 'openshift', parties: { master: ['a'], worker: ['b'] } },
    world: [],
  },

  'the Terraform module for EKS': {
    account: {
      groups: {
        'shop-eks-cluster': from('shop-eks-node', 'tcp 443'),
        'shop-eks-node': [
          ...from('shop-eks-cluster', 'tcp 443', 'tcp 6443', 'tcp 8443', 'tcp 9443', 'tcp 10250'),
          ...from('shop-eks-node', 'tcp 53', 'udp 53', 'tcp 1025-65535'),
        ],
      },
      tags: { 'shop-eks-node': { 'kubernetes.io/cluster/shop': 'owned' } },
    },
    expected: {
      name: 'shop',
      platform: 'eks',
      // The webhooks' ports would fit many add-ons.
      options: expect.not.objectContaining({ addOns: expect.anything() }),
      parties: { controlPlane: ['shop-eks-cluster'], worker: ['shop-eks-node'] },
    },
    world: [],
  },

  'EKS, by its ports alone': {
    account: {
      groups: {
        'control-plane': from('workers', 'tcp 443'),
        workers: [...from('workers', 'all'), ...from('control-plane', 'tcp 443', 'tcp 10250')],
      },
    },
    expected: { platform: 'eks', parties: { controlPlane: ['control-plane'], worker: ['workers'] } },
    world: [],
  },

  "EKS's own group": {
    account: { groups: { a: from('a', 'all') }, tags: { a: { 'aws:eks:cluster-name': 'shop' } } },
    expected: { name: 'shop', platform: 'eks', parties: { controlPlane: ['a'], worker: ['a'] } },
    world: [],
  },

  "EKS's own group, with nodes and no control plane in the files": {
    account: {
      groups: { a: from('a', 'all') },
      instances: { one: ['a'] },
      tags: { a: { 'aws:eks:cluster-name': 'shop' }, one: { 'eks:nodegroup-name': 'small' } },
    },
    expected: { platform: 'eks', parties: { controlPlane: ['a'], worker: ['a'] } },
    world: [],
  },

  'ROSA with a hosted control plane': {
    account: {
      groups: {
        'x1-vpce-private-router': from('10.0.0.0/16', 'tcp 443'),
        'x1-default-sg': from('x1-default-sg', 'udp 6081', 'udp 4789', 'tcp 9000-9999', 'tcp 10250', ...NODE_PORTS),
      },
      tags: tagAll(['x1-vpce-private-router', 'x1-default-sg'], {
        'red-hat-clustertype': 'rosa',
        'kubernetes.io/cluster/x1': 'owned',
      }),
    },
    expected: { platform: 'rosa', parties: { endpoint: ['x1-vpce-private-router'], worker: ['x1-default-sg'] } },
    world: [],
  },

  // The group of the servers' pool has no rule, and is no second kind of server.
  'RKE2, with a group for all nodes': {
    account: {
      groups: {
        'shop-rke2-cluster': from('shop-rke2-cluster', 'all'),
        'shop-rke2-server': from('shop-rke2-cp', 'tcp 6443', 'tcp 9345'),
        'shop-rke2-server-pool': [],
        'shop-rke2-cp': from(WORLD, 'tcp 6443', 'tcp 9345'),
      },
      balancers: { front: ['shop-rke2-cp'] },
    },
    expected: { platform: 'rke2', parties: { agent: ['shop-rke2-cluster'], apiLoadBalancer: ['shop-rke2-cp'] } },
    world: [`excess shop-rke2-cp ingress tcp 6443 ${WORLD}`, `excess shop-rke2-cp ingress tcp 9345 ${WORLD}`],
  },

  'KubeOne, whose balancer has the group of the nodes': {
    account: {
      groups: { common: from('common', 'all'), api: from(WORLD, 'tcp 6443') },
      instances: { 'shop-cp-1': ['common'], 'shop-workers1-1': ['common'] },
      balancers: { front: ['api', 'common'] },
      tags: { common: { 'kubernetes.io/cluster/shop': 'shared' } },
    },
    expected: {
      platform: 'kubeadm',
      parties: { controlPlane: ['common'], worker: ['common'], apiLoadBalancer: ['api', 'common'] },
    },
    world: [`excess api ingress tcp 6443 ${WORLD}`],
  },

  'Talos, by the port of its API': {
    account: {
      groups: { a: [...from('a', 'all'), ...from(OFFICE, 'tcp 50000')] },
      instances: { 'control-plane-0': ['a'], 'worker-0': ['a'] },
    },
    expected: { platform: 'talos', parties: { controlPlane: ['a'], worker: ['a'], talosClients: [OFFICE] } },
    world: [],
  },

  k0sctl: {
    account: {
      groups: { 'k0sctl-open': from(WORLD, 'all') },
      instances: { controller: ['k0sctl-open'], worker: ['k0sctl-open'] },
    },
    expected: { platform: 'k0s', parties: { controller: ['k0sctl-open'], worker: ['k0sctl-open'] } },
    world: [expect.stringMatching(/^excess k0sctl-open ingress .* 0\.0\.0\.0\/0$/)],
  },

  'K3s by hand': {
    account: k3s('shop'),
    expected: {
      platform: 'k3s',
      parties: { server: ['shop-k3s-servers'], agent: ['shop-k3s-agents'], apiClients: [OFFICE] },
    },
    world: [],
  },
};
