// One Kubernetes node in a network namespace: its pods, a stand-in for kube-proxy, and the world around it.
import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isIpv6 } from '../../support/addresses';
import { ip, type Outcome } from './network';
import { toolPath } from './tools';

/** An IPv4 and an IPv6 address. */
export type Addresses = readonly [string, string];

const PODS = {
  bridged: ['10.244.1.2', 'fd00:244:0:1::2'],
  bridgedToo: ['10.244.1.3', 'fd00:244:0:1::3'],
  routed: ['10.244.2.2', 'fd00:244:0:2::2'],
  routedToo: ['10.244.3.2', 'fd00:244:0:3::2'],
} as const;

export const POD_RANGES = '10.244.0.0/16,fd00:244::/48';
export const AT = {
  ...PODS,
  /** Nothing redirects the ports of this address of the node. */
  host: ['198.18.0.2', '2001:db8:ffff::2'],
  /** Its other address, whose ingress ports and NodePorts go to a pod. */
  translated: ['198.18.0.3', '2001:db8:ffff::3'],
  clusterIp: ['10.96.0.1', 'fd00:96::1'],
  /** On another node. Its packets arrive as they would out of a tunnel. */
  remotePod: ['10.244.9.9', 'fd00:244:0:9::9'],
  stranger: ['198.51.100.99', '2001:db8:e::99'],
} as const satisfies Record<string, Addresses>;
const ROUTER: Addresses = ['198.18.0.1', '2001:db8:ffff::1'];

export const POD_PORT = 8080;
/** This NodePort's pod is on another node. */
export const REMOTE_NODE_PORT = 31999;

export interface NodeProbe {
  /** The source address. Any that is not the node's or one of its pods' is in the world. */
  from: string;
  address: string;
  protocol: number;
  port?: number;
  expected: Outcome;
}

function kubeProxy() {
  const rules = (family: 0 | 1) => {
    const ip = ['ip', 'ip6'][family];
    const to = (pod: Addresses) => `dnat ${ip} to ${family ? `[${pod[1]}]` : pod[0]}:${POD_PORT}`;
    const port = 'meta l4proto { tcp, udp } th dport';
    return `
      ${ip} daddr ${AT.clusterIp[family]} ${port} { 80, 443 } ${to(AT.routedToo)}
      ${ip} daddr ${AT.translated[family]} ${port} ${REMOTE_NODE_PORT} ${to(AT.remotePod)}
      ${ip} daddr ${AT.translated[family]} ${port} { 80, 443, 30000-32767 } ${to(AT.bridgedToo)}`;
  };
  const [pods, pods6] = POD_RANGES.split(',');
  return `table inet kube_proxy {
    chain services { ${rules(0)} ${rules(1)}
    }
    chain prerouting { type nat hook prerouting priority -100; jump services; }
    chain output { type nat hook output priority -100; jump services; }
    chain postrouting {
      type nat hook postrouting priority 100;
      ct status dnat oifname "eth0" masquerade
      ip saddr ${pods} ip daddr != ${pods} oifname "eth0" masquerade
      ip6 saddr ${pods6} ip6 daddr != ${pods6} oifname "eth0" masquerade
    }
  }\n`;
}

/** No link leads out of its namespaces. */
export class KubernetesNode {
  private static count = 0;

  public readonly namespace = `cfw-node-${process.pid}-${KubernetesNode.count++}`;
  private readonly world = `${this.namespace}-world`;
  private readonly namespaces: string[] = [];
  private readonly inWorld = new Set<string>();

  public wire() {
    const { namespace: node, world } = this;
    for (const name of [node, world]) this.addNamespace(name);
    set(node, 'ipv4/ip_forward=1', 'ipv6/conf/all/forwarding=1');
    set(node, 'bridge/bridge-nf-call-iptables=1', 'bridge/bridge-nf-call-ip6tables=1');
    ip(node, [
      `link add eth0 type veth peer name eth0 netns ${world}`,
      'link add cni0 type bridge',
      'link set cni0 up',
    ]);
    ip(world, [...onLink('eth0', ROUTER), ...this.adopt(AT.remotePod)]);
    ip(node, [...onLink('eth0', AT.host), ...onLink('eth0', AT.translated), ...defaultRoutes(ROUTER)]);
    ip(world, defaultRoutes(AT.host));
    ip(node, onLink('cni0', gatewayOf(AT.bridged)));
    for (const [pod, addresses] of Object.entries(PODS)) {
      this.addNamespace(`${node}-${pod}`);
      ip(node, [
        `link add ${pod} type veth peer name eth0 netns ${node}-${pod}`,
        ...(pod.startsWith('bridged') ? [`link set ${pod} master cni0 up`] : onLink(pod, gatewayOf(addresses))),
      ]);
      ip(`${node}-${pod}`, [...onLink('eth0', addresses), ...defaultRoutes(gatewayOf(addresses))]);
    }
    this.nft(['-f', '-'], kubeProxy());
  }

  public remove() {
    for (const name of this.namespaces) execFileSync('ip', ['netns', 'delete', name]);
  }

  public nft(args: string[], input?: string) {
    return execFileSync('ip', ['netns', 'exec', this.namespace, 'nft', ...args], { input, encoding: 'utf8' });
  }

  /**
   * The probes that did not end as expected. A flow that needs no answer may get one. With `meanwhile`, they are sent
   * over and over until that is done, and must end well every time.
   */
  public async surprises(probes: NodeProbe[], meanwhile?: () => Promise<unknown>) {
    ip(this.world, this.adopt(probes.flatMap((probe) => [probe.from, listenerOf(probe).address])));
    const placed = (address: string, port?: number) => ({ namespace: this.namespaceOf(address), address, port });
    const order = {
      probes: probes.map((probe) => {
        const { address, port } = listenerOf(probe);
        return { ...probe, from: placed(probe.from), listener: placed(address, port) };
      }),
      flush: this.namespace,
      repeat: meanwhile !== undefined,
    };
    const run = promisify(execFile)(toolPath('python'), [join(__dirname, 'node_probes.py')]);
    run.child.stdin!.write(`${JSON.stringify(order)}\n`);
    const [{ stdout }] = await Promise.all([run, Promise.resolve(meanwhile?.()).finally(() => run.child.stdin!.end())]);
    const outcomes: Outcome[] = JSON.parse(stdout);
    return probes.flatMap(({ from, address, protocol, port = '', expected }, id) =>
      outcomes[id] === expected || (expected === 'arrived' && outcomes[id] === 'answered')
        ? []
        : `${nameOf(from)} to ${nameOf(address)}, protocol ${protocol} ${port}: ${outcomes[id]}`,
    );
  }

  private namespaceOf(address: string) {
    const name = placeOf(address) ?? '';
    if (name in PODS) return `${this.namespace}-${name}`;
    return ['host', 'translated'].includes(name) ? this.namespace : this.world;
  }

  /** The commands that give the world those of its addresses that it lacks. */
  private adopt(addresses: readonly string[]) {
    const added = [...new Set(addresses)].filter(
      (each) => this.namespaceOf(each) === this.world && !this.inWorld.has(each),
    );
    for (const address of added) this.inWorld.add(address);
    return added.map((address) => `address add ${address} dev lo`);
  }

  private addNamespace(name: string) {
    execFileSync('ip', ['netns', 'add', name]);
    this.namespaces.push(name);
    set(name, 'ipv6/conf/default/accept_dad=0', 'ipv4/ip_local_port_range=40000 65535');
    ip(name, ['link set lo up']);
  }
}

function listenerOf({ address, port }: NodeProbe) {
  const family = Number(isIpv6(address));
  if (address === AT.clusterIp[family]) return { address: AT.routedToo[family], port: POD_PORT };
  if (address !== AT.translated[family]) return { address, port };
  return { address: (port === REMOTE_NODE_PORT ? AT.remotePod : AT.bridgedToo)[family], port: POD_PORT };
}

const placeOf = (address: string) => Object.entries(AT).find(([, each]) => each.some((one) => one === address))?.[0];
const nameOf = (address: string) => (placeOf(address) ? `${placeOf(address)} (${address})` : address);
const gatewayOf = ([ipv4, ipv6]: Addresses): Addresses => [ipv4.replace(/\d+$/, '1'), ipv6.replace(/\d+$/, '1')];
const defaultRoutes = ([ipv4, ipv6]: Addresses) => [`route add 0.0.0.0/0 via ${ipv4}`, `route add ::/0 via ${ipv6}`];
const onLink = (link: string, [ipv4, ipv6]: Addresses) => [
  `link set ${link} up`,
  `address add ${ipv4}/24 dev ${link}`,
  `address add ${ipv6}/64 dev ${link} nodad`,
];

function set(namespace: string, ...settings: string[]) {
  const script = settings.map((each) => each.replace(/(.*)=(.*)/, 'echo $2 >/proc/sys/net/$1')).join(' && ');
  execFileSync('ip', ['netns', 'exec', namespace, 'sh', '-c', script]);
}
