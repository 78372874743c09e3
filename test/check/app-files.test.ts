// The firewall file that synthesis leaves beside each template.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { App, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import schema from '../../schema/firewall-1.schema.json';
import { cdk, synthCdk } from '../support/cdk';
import { command, fileOf, refusal, reportOf } from '../support/command';
import { dumpOf } from '../support/deployed';
import { withoutRule, withRule } from '../support/edits';
import { FIREWALL_FILE, synthExampleFirewall } from '../support/example-firewall';
import { type Fixture, type Output, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { SCENARIOS } from '../support/scenarios';

const fitsSchema = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);
const firewallFileOf = ({ file }: Output) => file!.replace(/\.(template|tf)\.json$/, '.firewall.json');
const flowLine = ({ source, destination, protocol, fromPort, toPort, purpose }) =>
  [source, destination, protocol, fromPort, toPort, purpose].join();

describe.each(FRAMEWORKS)('in $name', (framework) => {
  const { Hosts, K3sRules, Ports, Rke2Rules } = framework.lib;

  test.each(Object.entries(SCENARIOS))(
    '%s leaves a file that fits the schema, has its flows and checks clean',
    (construct, propsOf) => {
      const output = synthOne(framework, construct, (fixture) => propsOf(framework.lib, fixture));
      const file = firewallFileOf(output);
      expect(fitsSchema(JSON.parse(readFileSync(file, 'utf8'))) || fitsSchema.errors).toBe(true);
      const { flows } = JSON.parse(command('ports --format json --firewall', [file]).output);
      expect(flows.map(flowLine).sort()).toEqual(output.construct.flows.map(flowLine).sort());
      expect(reportOf([output.folder!]).lines).toEqual([]);
    },
  );

  test('the example firewall file holds for the same constructs, and accepts its support host', () => {
    const output = synthExampleFirewall(framework);
    const server = output.groups.find(({ name }) => name === 'server')!.id;
    const firewall = fileOf(readFileSync(FIREWALL_FILE, 'utf8').replace('2027', '9999'));
    const check = (template: unknown) => reportOf([fileOf(template), '--firewall', firewall]);
    const ssh = (range: string) => withRule(output, server, { direction: 'in', protocol: 'tcp', port: 22, range });
    expect(check(output.raw)).toMatchObject({ status: 0, accepted: [] });
    expect(check(ssh('10.9.0.5/32'))).toMatchObject({ status: 0, accepted: [{ reason: 'Support host' }] });
    expect(check(ssh('10.9.0.0/24')).lines).toEqual([
      expect.stringMatching(/^excess \S+ ingress tcp 22 10.9.0.0\/24$/),
    ]);
  });

  test('values that are known only at deployment are clean, in groups and ACLs, and a missing rule for one is found', () => {
    const output = synthOne(framework, 'K3sRules', (fixture: Fixture) => ({
      networkAcls: true,
      server: Hosts.subnets(fixture.subnet('a', fixture.parameter('Servers'))),
      agent: Hosts.subnets(fixture.subnet('b', '10.0.1.0/24')),
      apiClients: Hosts.union(
        Hosts.cidrs(fixture.parameter('Office'), fixture.lazy('192.0.2.0/24')),
        Hosts.ipv6Cidrs(fixture.parameter('Six')),
      ),
      tags: { owner: fixture.parameter('Owner'), team: '$5 ${team}' },
      extraFlows: [
        {
          source: Hosts.role('apiClients'),
          destination: Hosts.role('agent'),
          ports: [Ports.icmp(8), Ports.protocol(58)],
          purpose: '$ping',
        },
      ],
    }));
    expect(reportOf([output.folder!]).lines).toEqual([]);
    expect(
      reportOf([output.folder!], '--parameter Office=198.51.100.0/24 --parameter Servers=10.0.0.0/24').lines,
    ).toEqual([]);
    const rule = output.rules.find(({ from, peer }) => from === 6443 && peer.includes('Office'))!;
    writeFileSync(output.file!, withoutRule(output, rule));
    expect(reportOf([output.folder!]).lines).toEqual([
      expect.stringMatching(/^(missing|unknown) \S+ ingress tcp 6443 (var.)?Office$/),
    ]);
  });

  test("rules that another stack's construct writes on a group are that group's too", () => {
    const first = framework.emptyStack();
    first.vpc();
    const { server } = new Rke2Rules(first.stack, 'A', { agent: Hosts.none() });
    const second = first.sibling('Second');
    new K3sRules(second.stack, 'B', {
      server: Hosts.securityGroup(server),
      agent: Hosts.none(),
      sshClients: Hosts.cidrs('192.0.2.0/24'),
    });
    const output = first.synth();
    expect(reportOf([output.folder!]).lines).toEqual([]);
    expect(reportOf([output.folder!, '--firewall', firewallFileOf(output)]).lines).toEqual([
      expect.stringMatching(/^excess \S+ ingress tcp 22 /),
    ]);
  });

  describe('a dump of the account', () => {
    const subnets = { a: '10.0.0.0/24', b: '10.0.1.0/24' };
    const stackName = framework === cdk ? 'Test' : '';
    let output: Output;
    beforeAll(() => {
      output = synthOne(framework, 'K3sRules', (fixture: Fixture) => ({
        networkAcls: true,
        server: Hosts.subnets(fixture.subnet('a', subnets.a)),
        agent: Hosts.union(Hosts.securityGroup(fixture.group('Agents')), Hosts.subnets(fixture.subnet('b', subnets.b))),
        apiClients: Hosts.cidrs('192.0.2.0/24'),
      }));
    });
    const linesOf = (...dumps: object[]) => reportOf([output.folder!, ...dumps.map((each) => fileOf(each))]).lines;

    test("is held against the app, by its folder or by the stack's file", () => {
      const dump = dumpOf(output, { stackName, subnets });
      expect(linesOf(dump)).toEqual([]);
      const server = dump.SecurityGroups.find(({ Description }) => Description.startsWith('K3s server'))!;
      const api = server.IpPermissions.find((rule) => 'IpRanges' in rule) as any;
      api.IpRanges[0].CidrIp = '0.0.0.0/0';
      dump.NetworkAcls.find(({ NetworkAclId }) => NetworkAclId === 'acl-b')!.Entries.push({
        Egress: false,
        RuleNumber: 1,
        RuleAction: 'deny',
        Protocol: '17',
        CidrBlock: '0.0.0.0/0',
        PortRange: { From: 8472, To: 8472 },
      });
      const drift = [
        `excess ${server.GroupId} ingress tcp 6443 0.0.0.0/0`,
        'missing acl-b ingress udp 8472 10.0.0.0/24',
      ];
      expect(linesOf(dump)).toEqual(expect.arrayContaining(drift));
      expect(reportOf([fileOf(dump), '--firewall', firewallFileOf(output)]).lines).toEqual(linesOf(dump));
    });

    test('does not pass without the ACLs or one of the groups, nor if it is of another account', () => {
      const dump = dumpOf(output, { stackName, subnets });
      expect(linesOf({ SecurityGroups: dump.SecurityGroups })).toEqual(['unknown', 'unknown']);
      expect(linesOf({ ...dump, SecurityGroups: dump.SecurityGroups.slice(1) })).toContain('unknown');
      expect(refusal('check', [output.folder!, fileOf({ SecurityGroups: [] })])).toContain(
        "none of the app's security groups is in these files",
      );
    });

    test("may hold another stack's twin only where CloudFormation's tags tell them apart", () => {
      const twin = { SecurityGroups: dumpOf(output, { stackName: stackName && 'Other', account: 1 }).SecurityGroups };
      const files = [output.folder!, fileOf(dumpOf(output, { stackName, subnets })), fileOf(twin)];
      const { status, messages } = command('check', files);
      expect([status, messages]).toEqual(
        stackName ? [0, ''] : [2, expect.stringMatching(/could be any of sg-0\d, sg-1\d\. Check one stack/)],
      );
    });
  });
});

describe('in CDK', () => {
  const { Hosts, K3sRules } = cdk.lib;

  test("what the app adds behind the construct's back is found, and a file of its own can accept it", () => {
    const fixture = cdk.emptyStack();
    fixture.vpc();
    const { server } = new K3sRules(fixture.stack, 'K3s', { sshClients: Hosts.cidrs('192.0.2.0/24') });
    server.connections.allowFromAnyIpv4(ec2.Port.tcp(22));
    const { folder, file } = fixture.synth();
    const found = [expect.stringMatching(/^excess K3sserver\w+ ingress tcp 22 0.0.0.0\/0$/)];
    expect(reportOf([folder!]).lines).toEqual(found);
    expect(reportOf([file!]).lines).toEqual(found);
    const accept = fileOf({
      formatVersion: 1,
      accept: [{ group: 'K3s.server', peer: 'anywhere', ports: 'tcp 22', reason: 'A demo' }],
    });
    expect([reportOf([folder!, accept]).status, reportOf([folder!, '--firewall', accept]).status]).toEqual([0, 0]);
  });

  test('made-up IDs, and parties that are named like keywords, read back as they were', () => {
    const stack = new Stack(new App(), 'Test');
    const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', {
      vpcId: 'main',
      availabilityZones: ['a'],
      privateSubnetIds: ['first'],
    });
    const { MatrixRules, Ports } = cdk.lib;
    const ports = [Ports.tcp(1)];
    new MatrixRules(stack, 'a b.c', {
      vpc,
      matrix: {
        name: 'Odd',
        roles: ['anywhere', 'none'],
        flows: [{ sources: ['none'], destinations: ['none'], ports, purpose: 'Own' }],
      },
      parties: { none: Hosts.subnets(...vpc.privateSubnets) },
      extraFlows: [Hosts.role('anywhere'), Hosts.none()].map((source) => ({
        source,
        destination: Hosts.role('none'),
        ports,
        purpose: 'Extra',
      })),
    });
    expect(reportOf([synthCdk(stack).folder]).lines).toEqual([]);
  });

  test('stages and nested stacks are found, and a stack that is gone is not', () => {
    const app = new App();
    const staged = new Stack(new Stage(app, 'Prod'), 'Staged');
    const nested = new NestedStack(new Stack(app, 'Parent'), 'Nested');
    for (const stack of [staged, nested]) new K3sRules(stack).agent.connections.allowFromAnyIpv4(ec2.Port.tcp(23));
    new Stack(app, 'Empty');
    const { directory } = app.synth();
    writeFileSync(join(directory, 'Gone.template.json'), '{');
    expect(
      reportOf([directory])
        .findings.map(({ message }) => /\((\S+)\)/.exec(message)![1])
        .sort(),
    ).toEqual(['Parent/Nested/K3sRules.agent', 'Prod/Staged/K3sRules.agent']);
    expect(existsSync(join(directory, 'Empty.firewall.json'))).toBe(false);
  });
});
