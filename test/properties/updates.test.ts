import fc from 'fast-check';
import { violations } from '../support/aws-limits';
import { core } from '../support/core';
import { entryLine, type Firewall, ruleLine } from '../support/firewall';
import { FRAMEWORKS } from '../support/frameworks';
import { Intent } from '../support/intent';
import type { Call, Place, Program } from '../support/program';
import { fullestOptions } from '../vendors/vendor-table';
import { VENDOR_TABLES } from '../vendors';
import { blockedFlows } from './judge';
import { copyOf, program, range, runs, synthOrSkip } from './programs';

/** Next to no range that a program has, so that nothing merges with them. */
const NEW_PEER = '100.70.0.0/24';
const NEW_SUBNET = '10.0.40.0/24';

/** Changes the `pick`th of the places that suit. */
function withPlaceChanged(
  before: Program,
  pick: number,
  suits: (place: Place) => unknown,
  change: (place: Place) => void,
) {
  const constructs = before.constructs.map(copyOf);
  const places = constructs
    .flatMap(({ parties }) => Object.values(parties).flatMap((place) => place ?? []))
    .filter(suits);
  fc.pre(places.length > 0);
  change(places[pick % places.length]);
  return { ...before, constructs };
}

/** Every group, rule, ACL, association and entry: what identifies it, and what it holds. */
function resourcesOf({ groups, rules, acls }: Firewall) {
  return new Map([
    ...groups.map(({ id, groupName, description, vpc }) => [id, `group ${groupName} ${description} ${vpc}`]),
    // CDK's allow-all is inline, and has no ID.
    ...rules.map((rule) => [rule.id ?? ruleLine(rule), `rule ${ruleLine(rule)}`]),
    ...acls.flatMap(({ id, associationId, subnet, entries }) => [
      [id, `acl ${subnet}`],
      [associationId, `association ${id} ${subnet}`],
      ...entries.map((entry) => [`${id} ${entry.id}`, `entry ${subnet} ${entry.number} ${entryLine(entry)}`]),
    ]),
  ] as [string, string][]);
}

/** The live network in the middle of a CloudFormation update: all that is new exists, and nothing old has gone. */
function midway(before: Firewall, after: Firewall): Firewall {
  const both = <T>(older: T[], newer: T[], idOf: (item: T) => string) => [
    ...new Map([...older, ...newer].map((item) => [idOf(item), item])).values(),
  ];
  const oldEntries = (id: string) => before.acls.find((acl) => acl.id === id)?.entries ?? [];
  return {
    groups: both(before.groups, after.groups, ({ id }) => id),
    rules: both(before.rules, after.rules, (rule) => rule.id ?? ruleLine(rule)),
    acls: both(before.acls, after.acls, ({ id }) => id).map((acl) => ({
      ...acl,
      entries: both(oldEntries(acl.id), acl.entries, ({ id }) => id),
    })),
  };
}

describe.each([core, ...FRAMEWORKS])('an update in $name', (framework) => {
  // The frameworks get a few runs each, since an ID also holds the name that the framework gave a group or a subnet.
  const settings = runs(framework === core ? 16 : 2);

  /** Each list is also what the reverse update does the other way round. */
  const changesOf = (before: Program, after: Program) => {
    const outputs = [before, after].map((each) => synthOrSkip(framework, each));
    const [older, newer] = outputs.map(resourcesOf);
    const between = midway(outputs[0], outputs[1]);

    // Nothing is rewritten in place, nothing collides, and so the flows of both versions pass all the way through.
    expect([...older].filter(([id, content]) => (newer.get(id) ?? content) !== content)).toEqual([]);
    expect(violations(between)).toEqual([]);
    expect(blockedFlows(new Intent(after), between)).toEqual([]);

    const only = (these: typeof older, those: typeof older) =>
      [...these].flatMap(([id, content]) => (those.has(id) ? [] : content));
    return { removed: only(older, newer), added: only(newer, older) };
  };

  test("that adds a peer adds that peer's rules and entries, and touches nothing else", () => {
    fc.assert(
      fc.property(program, fc.nat(), (before, pick) => {
        // Not beside the world: that is the first step of narrowing Rancher's group, which adds the nodes' own rules.
        const isPlaced = ({ ranges, subnets }: Place) =>
          !ranges?.includes('0.0.0.0/0') && (ranges?.length || subnets?.length);
        const after = withPlaceChanged(
          before,
          pick,
          isPlaced,
          (place) => (place.ranges = [NEW_PEER, ...(place.ranges ?? [])]),
        );
        const { removed, added } = changesOf(before, after);
        expect(removed).toEqual([]);
        expect(added.filter((content) => !content.endsWith(NEW_PEER))).toEqual([]);
      }),
      settings,
    );
  });

  test("that adds a subnet adds that subnet's ACL and entries, and touches nothing else", () => {
    fc.assert(
      fc.property(program, fc.nat(), (before, pick) => {
        const after = withPlaceChanged(
          before,
          pick,
          ({ subnets }) => subnets,
          (place) => (place.subnets = ['new', ...place.subnets!]),
        );
        const { removed, added } = changesOf(before, { ...after, subnets: { ...after.subnets, new: [NEW_SUBNET] } });
        expect(removed).toEqual([]);
        expect(added.filter((content) => !/ new\b|10\.0\.40\./.test(content))).toEqual([]);
      }),
      settings,
    );
  });

  test('that turns options on removes no rule, and only entries that merge with new ones', () => {
    const withFlagsOn = (call: Call) => {
      const flags = Object.entries(fullestOptions({ ...VENDOR_TABLES[call.table], modes: [] })).filter(
        ([, value]) => value === true,
      );
      return { ...call, options: { ...call.options, ...Object.fromEntries(flags) } };
    };
    fc.assert(
      fc.property(program, (before) => {
        const after = { ...before, constructs: before.constructs.map(withFlagsOn) };
        fc.pre(JSON.stringify(after) !== JSON.stringify(before));
        const { removed, added } = changesOf(before, after);
        // `entry SUBNET NUMBER DIRECTION PROTOCOL ...`
        const kindOf = (content: string) => content.replace(/^(entry \S+) \d+ (\S+ \S+) .*/, '$1 $2');
        expect(removed.filter((content) => !added.map(kindOf).includes(kindOf(content)))).toEqual([]);
      }),
      settings,
    );
  });

  test('that swaps ranges moves no rule to another ID and no entry to another number', () => {
    fc.assert(
      fc.property(program, fc.nat(), fc.array(range, { minLength: 1, maxLength: 3 }), (before, pick, ranges) => {
        const after = withPlaceChanged(
          before,
          pick,
          (place) => place.ranges,
          (place) => (place.ranges = ranges),
        );
        const { removed, added } = changesOf(before, after);
        const withoutNumber = (content: string) => content.replace(/^(entry \S+) \d+/, '$1');
        expect(removed.map(withoutNumber).filter((content) => added.map(withoutNumber).includes(content))).toEqual([]);
      }),
      settings,
    );
  });
});
