// The library's own output is clean, and stops being so with each rule that is taken away or added.
import fc from 'fast-check';
import { missingOpenings } from '../properties/judge';
import { program as anyProgram, runs, synthOrSkip } from '../properties/programs';
import { holds } from '../support/addresses';
import { checked, command, fileOf, findingsOf, roleFlags, tableFlags } from '../support/command';
import { core } from '../support/core';
import { edited, WAYS, withEntry, withoutEntry, withoutRule, withRule, withWiderRule } from '../support/edits';
import type { Acl } from '../support/firewall';
import { type Framework, type Output, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { Intent } from '../support/intent';
import { type Program, synthProgram } from '../support/program';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES, VENDOR_TABLES } from '../vendors';
import { propsOf } from '../vendors/vendor-table';

const sample = <T>(arbitrary: fc.Arbitrary<T>, count: number) => fc.sample(arbitrary, runs(count));
const someOf = <T>(items: T[], count: number) => [...new Set(sample(fc.constantFrom(...items), count))];
const flagsOf = (program: Program) => [...tableFlags(program.constructs[0]), ...roleFlags(program)];

/** Most of a check's time goes into the ACLs, so a case keeps only the ACL that it changes, if any. */
function withOnlyAcls(output: Output, ...acls: Acl[]): Output {
  const raw = edited(output, ({ Resources, resource }) => {
    for (const { id, associationId, entries } of output.acls.filter((acl) => !acls.includes(acl))) {
      if (Resources)
        for (const each of [id, associationId, ...entries.map((entry) => entry.id)]) Resources[each] = undefined;
      else resource.aws_network_acl[id] = resource.aws_network_acl_association[associationId] = undefined;
    }
  });
  return { ...output, raw, acls };
}

const callOf = (report: string) => report.slice(report.lastIndexOf('\nnew '));

function synthCall({ lib, emptyStack }: Framework, call: string) {
  const fixture = emptyStack();
  const { vpc, vpcId } = fixture.vpc() as any;
  const code = call.replace('vpc,', vpcId ? 'vpcId: vpc,' : 'vpc,');
  new Function('stack', 'vpc', ...Object.keys(lib), code)(fixture.stack, vpc ?? vpcId, ...Object.values(lib));
  return fixture.synth();
}

// No party is at these, and the ports are some that tables have and some that none has.
const extra = fc.record({
  direction: fc.constantFrom<'in' | 'out'>('in', 'out'),
  protocol: fc.constantFrom('tcp', 'udp'),
  port: fc.oneof(fc.constantFrom(22, 443, 2379, 6443, 10250), fc.integer({ min: 0, max: 65535 })),
  range: fc.constantFrom('0.0.0.0/0', '198.51.100.0/24', '172.16.0.0/12'),
});

describe.each(FRAMEWORKS)('in $name', (framework) => {
  describe.each(TABLE_NAMES)('%s', (name) => {
    const table = VENDOR_TABLES[name];
    const program = wholeCluster(name);
    let output: Output;
    let groupsAlone: Output;
    beforeAll(() => {
      output = synthProgram(framework, program);
      groupsAlone = withOnlyAcls(output);
    });

    test('is clean with every party, closed outbound and ACLs, whether or not the parties are placed', () => {
      expect(checked([output.raw], flagsOf(program))).toEqual([]);
      expect(checked([output.raw], tableFlags(program.constructs[0]))).toEqual([]);
    });

    test('is clean with no party and open outbound, in its first and last mode', () => {
      for (const mode of new Set([table.modes?.[0], table.modes?.at(-1)])) {
        const options = {
          version: table.options.version?.[0],
          ...(table.modes ? mode : { cni: table.options.cni?.[0] }),
        };
        const { raw } = synthOne(framework, table.construct, propsOf(table, framework.lib, options, {}));
        expect(checked([raw], tableFlags({ table: name, options }))).toEqual([]);
      }
    });

    test('the call that the report ends with writes the same rules again', () => {
      const report = command('check', [fileOf(groupsAlone.raw)], flagsOf(program)).output;
      // The call is the same text for each framework. The tests below run one in the framework itself.
      expect(synthCall(core, callOf(report)).lines).toEqual(
        output.lines.map((line) => line.replaceAll('Cluster.', '')).sort(),
      );
    });

    test('a rule that is opened to the world is found with no party placed, except for ingress', () => {
      const isWeb = ({ from, to }) => from === to && [80, 443].includes(from);
      const ofRanges = output.rules.filter(
        (rule) => rule.direction === 'in' && rule.peer.includes('/') && !isWeb(rule as any),
      );
      // Rancher's table for a single group has the world as its own default.
      for (const rule of name.startsWith('RANCHER_NODES') || ofRanges.length === 0 ? [] : someOf(ofRanges, 4)) {
        const file = fileOf(withWiderRule(groupsAlone, rule, 'peer'));
        expect(command('check --fail-on world', [file], tableFlags(program.constructs[0])).status).toBe(1);
      }
    });

    // Once a template is read, the framework makes no difference. So the frameworks take turns for the other tests.
    if (FRAMEWORKS[TABLE_NAMES.indexOf(name) % FRAMEWORKS.length] !== framework) return;

    test('each rule and entry that is taken away is missed, unless another does its job', () => {
      const intent = new Intent(program);
      const without = <T>(items: T[], item: T) => items.filter((each) => each !== item);
      let missed = 0;
      for (const rule of someOf(output.rules, 8)) {
        const found = findingsOf([withoutRule(groupsAlone, rule)], flagsOf(program));
        if (found.length === 0) {
          const group = output.groups.find((each) => each.name === rule.group)!;
          const rivals = without(output.rules, rule).filter(
            (each) => each.group === group.name && each.direction === rule.direction && each.peer === rule.peer,
          );
          expect(
            rivals.some(
              (each) =>
                each.protocol === '-1' ||
                (each.protocol === rule.protocol && each.from! <= rule.from! && rule.to! <= each.to!),
            ),
          ).toBe(true);
        }
        const groupId = output.groups.find((each) => each.name === rule.group)!.id;
        for (const finding of found) {
          expect(finding).toMatchObject({
            kind: 'missing',
            group: expect.stringContaining(groupId),
            direction: WAYS[rule.direction],
          });
          if (rule.protocol !== '-1') expect(finding.protocol).toBe(rule.protocol);
          if (/tcp|udp/.test(rule.protocol))
            expect([finding.fromPort >= rule.from!, finding.toPort <= rule.to!]).toEqual([true, true]);
        }
        missed += Number(found.length > 0);
      }
      for (const [acl, entry] of someOf(
        output.acls.flatMap((each) => each.entries.map((one) => [each, one] as const)),
        5,
      )) {
        const found = findingsOf([withoutEntry(withOnlyAcls(output, acl), acl, entry)], flagsOf(program));
        if (found.length === 0) {
          expect(
            missingOpenings(intent, { ...output, acls: [{ ...acl, entries: without(acl.entries, entry) }] }),
          ).toEqual([]);
        }
        for (const finding of found) {
          expect(finding).toMatchObject({
            kind: 'missing',
            group: expect.stringContaining(acl.id),
            direction: WAYS[entry.direction],
          });
        }
        missed += Number(found.length > 0);
      }
      expect(missed).toBeGreaterThan(6);
    });

    test('each rule and entry that is added is found, and nothing else', () => {
      const cases = fc.tuple(extra, fc.constantFrom(...output.groups), fc.constantFrom(...output.acls));
      for (const [each, group, acl] of sample(cases, 4)) {
        const line = (id: string) =>
          expect.stringMatching(
            `^excess \\S*${id} ${WAYS[each.direction]} ${each.protocol} ${each.port} ${each.range}$`,
          );
        expect(checked([withRule(groupsAlone, group.id, each)], flagsOf(program))).toEqual([line(group.id)]);
        expect(checked([withEntry(withOnlyAcls(output, acl), acl.id, each)], flagsOf(program))).toEqual([line(acl.id)]);
      }
    });
  });

  test.each(['OPENSHIFT', 'SUBMARINER', 'MATRIX'] as const)(
    '%s is clean when dual-stack, with outbound open or closed',
    (name) => {
      for (const allowAllOutbound of [true, false]) {
        const program = wholeCluster(name, true);
        program.constructs[0].allowAllOutbound = allowAllOutbound;
        const { raw } = synthProgram(framework, program);
        expect(checked([raw], flagsOf(program))).toEqual([]);
        expect(checked([raw], tableFlags(program.constructs[0]))).toEqual([]);
      }
    },
  );

  test('any construct whose parties are ranges and subnets is clean', () => {
    fc.assert(
      fc.property(anyProgram, ({ constructs: [call], ...rest }) => {
        const places = Object.entries(call.parties).map(([name, place]) => [
          name,
          place && { ranges: place.ranges, subnets: place.subnets },
        ]);
        const program = { ...rest, constructs: [{ ...call, parties: Object.fromEntries(places), extraFlows: [] }] };
        const { raw, groups, acls } = synthOrSkip(framework, program);
        fc.pre(groups.length > 0);
        // A flag that gives a role a range around a subnet does not say whether the role has machines there.
        const ofRoles = VENDOR_TABLES[call.table].roles.flatMap((role) => call.parties[role]?.ranges ?? []);
        const filtered = acls.flatMap(({ subnet }) => program.subnets[subnet]);
        fc.pre(!ofRoles.some((range) => filtered.some((own) => range !== own && holds(range, own))));
        const nobody = places.filter(
          ([name, place]: any) => place && !place.ranges && !place.subnets && name !== 'nodes',
        );
        const flags = [
          `--set=ephemeralPorts=${call.ephemeralPorts.join('-')}`,
          ...nobody.map(([name]) => `--role=${name}=none`),
        ];
        expect(checked([raw], flagsOf(program), flags)).toEqual([]);
      }),
      runs(25),
    );
  });

  test('a role that lives elsewhere, a prefix list, a peer group and a token are clean once placed', () => {
    const { Hosts } = framework.lib;
    const { raw } = synthOne(framework, 'AcmHubSpokeRules', (fixture) => ({
      spokes: Hosts.union(Hosts.cidrs('10.1.0.0/16'), Hosts.peerGroup('sg-0b1c2d3e', '111122223333')),
      imageRegistry: Hosts.prefixList('pl-0a1b', 3),
      sshClients: Hosts.cidrs(fixture.parameter('Office')),
      allowAllOutbound: false,
    }));
    const office = raw.Resources ? 'Office' : 'var.Office';
    const roles = '--platform acm --role spokes=10.1.0.0/16,sg-0b1c2d3e --role imageRegistry=pl-0a1b';
    expect(checked([raw], roles, `--role sshClients=${office}`)).toEqual([]);
    expect(checked([raw], '--platform acm --parameter Office=192.0.2.0/24')).toEqual([]);
    expect(checked([raw], roles)).toEqual([expect.stringMatching(`^unknown \\S+ ingress tcp 22 ${office}$`)]);
  });

  test('with no party placed, a rule that is added is found even on the port of one', () => {
    const output = synthOne(framework, 'AcmHubSpokeRules');
    for (const [port, range] of [
      [22, '0.0.0.0/0'],
      [22, '198.51.100.0/24'],
      [3389, '10.0.0.0/8'],
    ] as const) {
      const raw = withRule(output, output.groups[0].id, { direction: 'in', protocol: 'tcp', port, range });
      expect(checked([raw], '--platform acm')).toEqual([
        expect.stringMatching(`^excess \\S+ ingress tcp ${port} ${range}$`),
      ]);
    }
  });

  test.each(['--role apiClients=pl-0a1b,192.0.2.0/24', '--role apiLoadBalancer=sg-0b1c2d3e --role apiClients=pl-0a1b'])(
    'with ACLs, the call has a placeholder for the range of each party that has none: %j',
    (roles) => {
      const { Hosts } = framework.lib;
      const { raw } = synthOne(framework, 'K3sRules', {
        networkAcls: true,
        server: Hosts.subnet('subnet-0a', '10.0.0.0/24'),
        agent: Hosts.none(),
        apiLoadBalancer: Hosts.union(Hosts.peerGroup('sg-0b1c2d3e'), Hosts.subnet('subnet-0b', '10.0.1.0/24')),
        apiClients: Hosts.union(Hosts.prefixList('pl-0a1b', 2), Hosts.cidrs('192.0.2.0/24')),
      });
      const code = callOf(command('check --platform k3s', [fileOf(raw)], roles).output);
      expect(code).toContain("Hosts.union(Hosts.peerGroup('sg-0b1c2d3e'), Hosts.subnet('<the ID of its subnet>', ");
      const filled = code
        .replace('Hosts.subnets(/* where its machines live */)', "Hosts.subnet('subnet-0a', '10.0.0.0/24')")
        .replace('<the ID of its subnet>', 'subnet-0b')
        .replaceAll('<its range>', '10.0.1.0/24')
        .replace('maxEntries', '2');
      expect(synthCall(framework, filled).acls).toHaveLength(1);
    },
  );
});
