// `check` on an app's output folder, with no flag.
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { DOWNSTREAM_CLUSTERS } from '../../examples/fleet';
import { aclLeaks, blockedFlows, groupLeaks, missingOpenings } from '../properties/judge';
import { program as anyProgram, runs, synthOrSkip } from '../properties/programs';
import { reportOf } from '../support/command';
import { withEntry, withoutEntry, withoutRule, withRule, withWiderEntry, withWiderRule } from '../support/edits';
import { EXAMPLE_APPS } from '../support/example-apps';
import type { Acl, Entry, Rule } from '../support/firewall';
import type { Output } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { Intent } from '../support/intent';

const OUTSIDE_ALL_SUBNETS = '10.0.99.1';
const STRANGER = { direction: 'in', protocol: 'tcp', port: 3389, range: '198.18.0.0/24' } as const;

const without = <T>(items: T[], item: T) => items.filter((each) => each !== item);
const pick = <T>(items: T[], seed: number): T | undefined => items[seed % items.length];
const hasRoomAbove = ({ protocol, to }: Rule | Entry) => ['tcp', 'udp', 6, 17].includes(protocol) && to! < 65535;
/** Only the groups of roles and of load balancers can have an excess. */
const isJudged = (group: string) => !/^(efs|endpoints)/i.test(group);
/** The Rancher examples put both of these groups on the same instances. */
const machineOf = (group: string) => group.replace(/etcd$/, 'controlPlane');
const entriesOf = ({ acls }: Output) => acls.flatMap((acl) => acl.entries.map((entry) => [acl, entry] as const));

/** The kinds of finding that the folder gives while the stack's template is this one. */
function kindsWith({ folder, file }: Output, template: string) {
  const original = readFileSync(file!);
  writeFileSync(file!, template);
  const { findings, status } = reportOf([folder!]);
  writeFileSync(file!, original);
  expect(status).toBe(Number(findings.length > 0));
  return [...new Set(findings.map(({ kind }) => kind))];
}

describe.each(EXAMPLE_APPS)('the $name examples', ({ synthAll }) => {
  let outputs: Output[];
  beforeAll(() => {
    // One downstream cluster stands for all, though the folder has them all.
    outputs = Object.entries(synthAll()).flatMap(([name, output]) =>
      DOWNSTREAM_CLUSTERS.indexOf(name) > 0 ? [] : output,
    );
  });

  test('are clean, with only a note that the all-in-one nodes have every role', () => {
    expect(outputs).toHaveLength(14);
    const messages = expect.stringMatching(/^warning: allInOne\S+ .* count as one kind of instance\.\n$/);
    expect(reportOf([outputs[0].folder!])).toMatchObject({ findings: [], messages, status: 0 });
  });

  test('have each rule found that is removed, added or widened', () => {
    const seeds = fc.sample(fc.tuple(fc.nat(), fc.nat(), fc.nat()), runs(outputs.length));
    seeds.forEach(([first, second, third], at) => {
      const output = outputs[at % outputs.length];
      // The ranges of nodes' ports overlap, so that one rule may do the work of another.
      const rules = output.rules.filter(
        (rule) => rule.id && hasRoomAbove(rule) && rule.peer !== '0.0.0.0/0' && isJudged(rule.group),
      );
      const isAlone = (rule: Rule) =>
        !without(output.rules, rule).some(
          (other) =>
            other.direction === rule.direction &&
            machineOf(other.group) === machineOf(rule.group) &&
            [machineOf(rule.peer), '0.0.0.0/0'].includes(machineOf(other.peer)) &&
            (other.protocol === '-1' ||
              (other.protocol === rule.protocol && other.from! <= rule.to! + 1 && rule.from! <= other.to!)),
        );
      const [removed, widened] = [first, second].map((seed) => pick(rules.filter(isAlone), seed)!);
      expect(kindsWith(output, withoutRule(output, removed))).toEqual(['missing']);
      expect(kindsWith(output, withWiderRule(output, widened, at % 2 ? 'port' : 'peer'))).toEqual(['excess']);
      const group = pick(
        output.groups.filter(({ name }) => isJudged(name)),
        third,
      )!;
      expect(kindsWith(output, withRule(output, group.id, STRANGER))).toEqual(['excess']);
    });
  });

  test('have each ACL entry found that is removed, added or widened', () => {
    const withAcls = outputs.filter(({ acls }) => acls.length > 0);
    for (const [at, [first, second]] of fc.sample(fc.tuple(fc.nat(), fc.nat()), runs(withAcls.length)).entries()) {
      const output = pick(withAcls, at)!;
      const entries = entriesOf(output);
      const [acl, entry] = pick(entries, first)!;
      const narrow = entries.filter(([, { range }]) => range !== '0.0.0.0/0');
      expect(kindsWith(output, withoutEntry(output, acl, entry))).toEqual(['missing']);
      expect(kindsWith(output, withEntry(output, acl.id, STRANGER))).toEqual(['excess']);
      expect(kindsWith(output, withWiderEntry(output, ...pick(narrow, second)!, 'peer'))).toEqual(['excess']);
    }
  });
});

test.each(FRAMEWORKS)(
  'any program is clean in $name, and each change that the per-packet judge objects to is found',
  (framework) => {
    const found = { missing: 0, excess: 0 };
    const severalConstructs = anyProgram.filter(
      ({ constructs }) => constructs.length > 1 && constructs.some(({ extraFlows }) => extraFlows.length > 0),
    );
    fc.assert(
      fc.property(
        severalConstructs,
        fc.nat(),
        fc.constantFrom<'port' | 'peer'>('port', 'peer'),
        (program, seed, way) => {
          const output = synthOrSkip(framework, program);
          fc.pre(output.rules.length > 0);
          expect(reportOf([output.folder!]).lines).toEqual([]);

          const intent = new Intent(program);
          const expectFound = (kind: keyof typeof found, objections: string[], template: string) => {
            if (objections.length === 0) return;
            // A rule with a prefix list or an unknown address beside it makes a flow uncertain, which fails the check too.
            const isFound = kindsWith(output, template).some((each) => each === kind || each === 'unknown');
            expect(isFound ? [] : objections).toEqual([]);
            found[kind]++;
          };
          const roleGroups = intent.parties.flatMap(({ party }) => (party.isRole ? party.groups : []));
          const rule = pick(
            output.rules.filter(({ id }) => id),
            seed,
          );
          if (rule) {
            const rest = { ...output, rules: without(output.rules, rule) };
            const objections = [...blockedFlows(intent, rest), ...missingOpenings(intent, { ...rest, acls: [] })];
            // The judge also puts a machine of each group outside the group's subnets. A rule for those subnets is enough.
            const hasRangeRule = rest.rules.some(
              (each) => each.group === rule.group && each.direction === rule.direction && each.peer.startsWith('10.0.'),
            );
            expectFound(
              'missing',
              objections.filter((text) => !hasRangeRule || !text.includes(OUTSIDE_ALL_SUBNETS)),
              withoutRule(output, rule),
            );
          }
          const narrow = pick(
            output.rules.filter((each) => each.id && hasRoomAbove(each) && roleGroups.includes(each.group)),
            seed,
          );
          if (narrow) {
            const wider = { ...narrow, ...(way === 'port' ? { to: narrow.to! + 1 } : { peer: '0.0.0.0/0' }) };
            expectFound(
              'excess',
              groupLeaks(intent, { ...output, rules: [wider] }),
              withWiderRule(output, narrow, way),
            );
          }
          const group = pick(
            output.groups.filter(({ name }) => roleGroups.includes(name)),
            seed,
          );
          if (group) {
            const added = {
              group: group.name,
              direction: 'in',
              protocol: 'tcp',
              from: STRANGER.port,
              to: STRANGER.port,
              peer: STRANGER.range,
            } as const;
            expectFound(
              'excess',
              groupLeaks(intent, { ...output, rules: [added] }),
              withRule(output, group.id, STRANGER),
            );
          }

          const [acl, entry] = pick(entriesOf(output), seed) ?? [];
          if (!acl || !entry) return;
          const withEntries = (entries: Acl['entries']) => ({ ...output, acls: [{ ...acl, entries }] });
          expectFound(
            'missing',
            missingOpenings(intent, withEntries(without(acl.entries, entry))),
            withoutEntry(output, acl, entry),
          );
          if (!hasRoomAbove(entry) || entry.range.includes(':')) return;
          const wider = { ...entry, ...(way === 'port' ? { to: entry.to! + 1 } : { range: '0.0.0.0/0' }) };
          expectFound('excess', aclLeaks(intent, withEntries([wider])), withWiderEntry(output, acl, entry, way));
        },
      ),
      runs(25),
    );
    expect(Math.min(found.missing, found.excess)).toBeGreaterThan(5);
  },
);
