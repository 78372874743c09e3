// The rendered Terraform allows what CDKTF's constructs allow, and the rendered CloudFormation what AWS CDK's do.
import fc from 'fast-check';
import { inNotation } from '../../lib/firewall/notation';
import { aclLeaks, blockedFlows, groupLeaks, missingOpenings } from '../properties/judge';
import { program, runs } from '../properties/programs';
import { cdk } from '../support/cdk';
import { cdktf } from '../support/cdktf';
import { type Firewall, firewallLines } from '../support/firewall';
import type { Output } from '../support/fixture';
import { Intent } from '../support/intent';
import { type Program, synthProgram } from '../support/program';
import { programFile, renderProgram, reversed } from '../support/program-file';
import { filesIn } from '../support/read-rendered';
import { render, renderedOutput, withoutTestNames } from '../support/rendered';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES } from '../vendors';

/** A message without where it comes from, and with groups and subnets by their bare names. */
function gist(message: string) {
  return inNotation('file', message.trim())
    .replace(/^.*?(Test\/\w+|clusters\.\w+|\bC\d|\bCluster): /, '')
    .replace(/\[ack(nowledge)?: /, '[')
    .replace(/Test\/(\w+)\/(\w+)/g, '$1.$2')
    .replace(/Test\/|\$(?=\w)/g, '');
}

function comparable(output: Output) {
  const ownGroups = withoutTestNames(output).groups.filter(({ tags }) => 'cluster-firewall:role' in tags);
  return {
    groups: Object.fromEntries(ownGroups.map((group) => [group.name, { ...group, id: undefined }])),
    aclTags: Object.fromEntries(output.acls.map(({ subnet, tags }) => [subnet, tags])),
    lines: firewallLines(output),
    // A file always names its version.
    warnings: output.warnings
      .filter((text) => !text.includes(':old-edition]'))
      .map(gist)
      .sort(),
  };
}

/** The output, or else the quota that refused it. */
function outcomeOf(make: () => Output) {
  try {
    return comparable(make());
  } catch (error: any) {
    if (/and the quota is/.test(error.message)) return gist(error.message);
    throw error;
  }
}

function faultsOf(each: Program, firewall: Firewall) {
  const intent = new Intent(each);
  return [blockedFlows, missingOpenings, groupLeaks, aclLeaks].flatMap((judge) => judge(intent, firewall));
}

describe.each([
  ['terraform', cdktf],
  ['cloudformation', cdk],
] as const)('render %s', (target, framework) => {
  const expectParity = (each: Program) => {
    const expected = outcomeOf(() => synthProgram(framework, each));
    const rendered = outcomeOf(() => renderProgram(target, each));
    expect(rendered).toEqual(expected);
    return rendered;
  };
  /** Skips a program that is too large, or that has nothing to write. An app's VPC counts toward its 500 resources. */
  const orSkip = <T>(make: () => T) => {
    try {
      return make();
    } catch (error) {
      fc.pre(!/and the quota is|CloudFormation takes 500|nothing to render/.test(String(error)));
      throw error;
    }
  };

  test.each(TABLE_NAMES)('gives the rules and warnings of the construct, for the whole cluster of %s', (table) => {
    expect(expectParity(wholeCluster(table))).toHaveProperty('lines');
  });

  test('gives the rules, warnings and quota errors of the constructs, for any program', () => {
    const kinds = new Set<string>();
    fc.assert(
      fc.property(program, (each) => void kinds.add(typeof orSkip(() => expectParity(each)))),
      runs(20),
    );
    expect(kinds).toEqual(new Set(['object', 'string']));
  });

  test("lets each flow of any program and its reply pass, and nothing else, by the vendors' tables", () => {
    fc.assert(
      fc.property(program, (each) => {
        expect(
          faultsOf(
            each,
            orSkip(() => renderProgram(target, each)),
          ),
        ).toEqual([]);
      }),
      runs(25),
    );
  });

  test('writes the same bytes, whatever the order of entries, keys, flows and ranges', () => {
    fc.assert(
      fc.property(program, (each) => {
        const file = programFile(each, target);
        for (const entry of Object.values<any>(file.clusters)) entry.tags = { team: 'a', cost: 'b' };
        const [forwards, backwards] = [file, reversed(file)].map((content) => orSkip(() => render(target, content)));
        expect(filesIn(backwards.folder)).toEqual(filesIn(forwards.folder));
      }),
      runs(25),
    );
  });

  // CloudFormation's groups hold a rule that closes outbound, and that counts.
  test('reaches the quota of outbound rules where the construct does', () => {
    const outcomes = [59, 60, 61].map((count) => {
      const ranges = Array.from({ length: count }, (_, at) => `198.51.100.${at * 2}/32`);
      const each = { ...wholeCluster('MATRIX'), networkAcls: false };
      each.constructs[0].parties = { broker: undefined, controller: {}, producers: {}, archive: { ranges } };
      each.constructs[0].options = { version: '3.10', gossip: false };
      each.quotas.rulesPerGroup = 61;
      return typeof expectParity(each);
    });
    expect(outcomes).toEqual(['object', target === 'terraform' ? 'object' : 'string', 'string']);
  });

  test('gives the same for variables, other accounts, coverings, tags and a group with a name', () => {
    const { Hosts, Ports, K3sRules, RancherNodesSecurityGroup } = framework.lib;
    const fixture = framework.emptyStack();
    fixture.vpc();
    const value = (name: string) => fixture.parameter(name);
    const fleet = ['10.20.0.0/22', '10.20.8.0/22', '10.21.0.0/22'];
    const shared = { quotas: { entriesPerAcl: 40 }, networkAcls: true, allowAllOutbound: false };
    const prod = new K3sRules(fixture.stack, 'prod', {
      ...shared,
      tags: { team: 'platform' },
      server: Hosts.subnet(value('Private'), value('PrivateRange')),
      agent: Hosts.subnet('subnet-0a', '10.0.1.0/24'),
      apiClients: Hosts.union(Hosts.cidrs(value('Office')), Hosts.ipv6Cidrs(value('Office6'))),
      ingressClients: Hosts.union(Hosts.prefixList(value('Edge'), 2, ['192.0.2.0/24']), Hosts.covering(2, fleet)),
    });
    const lab = new RancherNodesSecurityGroup(fixture.stack, 'lab', {
      version: '2.12',
      securityGroupName: 'nodes',
      description: 'Nodes of the lab',
      allowAllOutbound: false,
      adminClients: Hosts.union(
        Hosts.peerGroup('sg-0a1b', '111122223333'),
        Hosts.peerGroup(value('Peer'), value('Account')),
      ),
      extraFlows: [
        {
          source: Hosts.role('nodes'),
          destination: Hosts.peerGroup('sg-0a1b', '111122223333'),
          ports: [Ports.udp(514)],
          purpose: 'Logs',
        },
      ],
    });
    for (const role of ['server', 'agent']) fixture.rename(prod[role], `prod.${role}`);
    fixture.rename(lab, 'lab.nodes');

    const partner = { peerGroup: 'sg-0a1b', account: '111122223333' };
    const clusters = {
      prod: {
        ...shared,
        platform: 'k3s',
        tags: { team: 'platform' },
        server: { subnet: '$Private', cidr: '$PrivateRange' },
        agent: { subnet: 'subnet-0a', cidr: '10.0.1.0/24' },
        apiClients: ['$Office', { ipv6Cidr: '$Office6' }],
        ingressClients: [
          { prefixList: '$Edge', maxEntries: 2, cidrs: ['192.0.2.0/24'] },
          { covering: 2, cidrs: fleet },
        ],
      },
      lab: {
        platform: 'rancher-nodes',
        version: '2.12',
        securityGroupName: 'nodes',
        description: 'Nodes of the lab',
        allowAllOutbound: false,
        adminClients: [partner, { peerGroup: '$Peer', account: '$Account' }],
        extraFlows: [{ source: 'nodes', destination: partner, ports: ['udp 514'], purpose: 'Logs' }],
      },
    };
    const inTerraform = (name: string) => (name === 'Vpc' ? name : `\${var.${name}}`);
    const file = { formatVersion: 1, vpc: '$Vpc', clusters };
    const rendered = renderedOutput(target, file, target === 'terraform' ? inTerraform : undefined);

    // An entry's number is a hash of how the framework spells a variable.
    const [actual, expected] = [rendered, fixture.synth()].map((output) => ({
      ...comparable(output),
      lines: firewallLines(output)
        .map((line) => line.replace(/ \d+ allow /, ' allow '))
        .sort(),
      owners: output.rules
        .flatMap(({ owner, peer, from }) => (owner ? JSON.stringify([owner, peer, from]) : []))
        .sort(),
      warnings: output.warningIds,
    }));
    const withBareAccount = (text: string) => text.replace(/\{"Ref":"(\w+)"\}/, '"$1"');
    expect(actual).toEqual({ ...expected, owners: expected.owners.map(withBareAccount).sort() });
    for (const account of ['111122223333', 'Account']) expect(actual.owners.join()).toContain(account);
  });
});
