// examples/files/firewall.yaml, and the program that says the same.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project';
import type { Framework } from './fixture';

export const FIREWALL_FILE = join(ROOT, 'examples/files/firewall.yaml');
export const FIREWALL_TEXT = readFileSync(FIREWALL_FILE, 'utf8');

export function synthExampleFirewall({ lib, emptyStack }: Framework) {
  const { AcmHubSpokeRules, Cni, Hosts, Ports, Rke2Rules } = lib;
  const fixture = emptyStack();
  fixture.vpc();
  const database = { destination: Hosts.cidrs('10.8.0.0/24'), ports: [Ports.tcp(5432)], purpose: 'Orders database' };
  const prod = new Rke2Rules(fixture.stack, 'prod', {
    cni: Cni.CILIUM,
    apiClients: Hosts.cidrs('192.0.2.0/24', '198.51.100.7'),
    ingressClients: Hosts.anywhere(),
    extraFlows: [{ source: Hosts.role('agent'), ...database }],
  });
  const fleet = new AcmHubSpokeRules(fixture.stack, 'fleet', {
    version: '2.12',
    hub: Hosts.securityGroup(prod.agent),
    spokes: Hosts.covering(2, ['10.20.0.0/22', '10.20.8.0/22', '10.21.0.0/22']),
  });
  return { ...fixture.synth(), flows: [...prod.flows, ...fleet.flows] };
}
