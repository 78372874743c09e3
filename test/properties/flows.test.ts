import fc from 'fast-check';
import { quotaViolations } from '../support/aws-limits';
import { core } from '../support/core';
import type { Firewall } from '../support/firewall';
import { FRAMEWORKS } from '../support/frameworks';
import { Intent } from '../support/intent';
import { LIST_SIZE, type Program, synthProgram } from '../support/program';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES } from '../vendors';
import { aclLeaks, blockedFlows, groupLeaks, missingOpenings } from './judge';
import { program, runs, synthOrSkip } from './programs';

describe("each flow and its reply pass, nothing else does, and AWS's limits hold", () => {
  const expectSound = (each: Program, synth: typeof synthOrSkip) => {
    const intent = new Intent(each);
    // Each synthesis is held to the limits that need no quota.
    const output = synth(core, each);
    expect(quotaViolations(output, each.quotas, LIST_SIZE)).toEqual([]);

    expect(output.groups.map(({ name }) => name).sort()).toEqual(intent.groups);
    expect(output.acls.map(({ subnet }) => subnet).sort()).toEqual(intent.subnetsWithAcls);
    expect([...blockedFlows(intent, output), ...missingOpenings(intent, output)]).toEqual([]);
    expect([...groupLeaks(intent, output), ...aclLeaks(intent, output)]).toEqual([]);
  };

  test('in any program', () => {
    fc.assert(
      fc.property(program, (each) => expectSound(each, synthOrSkip)),
      runs(130),
    );
  });

  // A large table often exceeds a quota in a random program, and is skipped there.
  test.each(TABLE_NAMES)('with every party of %s', (table) => expectSound(wholeCluster(table), synthProgram));
});

test.each([core, ...FRAMEWORKS])('the order of constructs, parties and flows never shows in $name', (framework) => {
  fc.assert(
    fc.property(program, (each) => {
      const [forwards, backwards] = [false, true].map((isReversed) => synthOrSkip(framework, each, isReversed));
      expect(backwards.raw).toEqual(forwards.raw);
      expect(backwards.warningIds).toEqual(forwards.warningIds);
    }),
    runs(framework === core ? 50 : 3),
  );
});

describe('the judge', () => {
  const cluster = wholeCluster('ACM');
  const intent = new Intent(cluster);
  const output = synthProgram(core, cluster);
  const without = <T>(items: T[], unwanted: T) => items.filter((item) => item !== unwanted);
  const withEntries = (entries: Firewall['acls'][0]['entries']) => ({
    ...output,
    acls: [{ ...output.acls[0], entries }],
  });
  const { entries } = output.acls[0];

  test('misses no rule that is taken away', () => {
    const isMissed = (rule) => blockedFlows(intent, { ...output, rules: without(output.rules, rule) }).length === 0;
    expect(blockedFlows(intent, output)).toEqual([]);
    expect(output.rules.filter(isMissed)).toEqual([]);
  });

  test('misses no ACL entry that is taken away', () => {
    expect(missingOpenings(intent, output)).toEqual([]);
    expect(
      entries.filter((entry) => missingOpenings(intent, withEntries(without(entries, entry))).length === 0),
    ).toEqual([]);
  });

  test.each([
    ['one port more', { to: 444 }],
    ['another protocol', { protocol: 17 }],
    ['a wider range', { range: '0.0.0.0/0' }],
  ])('finds %s', (_, change: { to?: number; protocol?: number; range?: string }) => {
    const rule = output.rules.find(({ from, peer }) => from === 443 && peer.includes('/'))!;
    const entry = entries.find(({ from }) => from === 443)!;
    const wider = {
      ...rule,
      ...change,
      protocol: String(change.protocol ?? rule.protocol),
      peer: change.range ?? rule.peer,
    };
    expect(groupLeaks(intent, { ...output, rules: [wider] })).not.toEqual([]);
    expect(aclLeaks(intent, withEntries([{ ...entry, ...change }]))).not.toEqual([]);
  });
});
