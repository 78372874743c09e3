// Unlike a snapshot, the record cannot be updated to fit a change: `npm run record` only adds to it.
import { join } from 'node:path';
import { brokenResources, resourcesFile } from '../../scripts/baseline';
import { readJson } from '../../scripts/project';
import { TARGETS } from '../support/read-rendered';
import { CONSTRUCTS, PLATFORM_NAME_OF } from '../support/registry';
import * as cdk from './cdk-app';
import * as cdktf from './cdktf-app';
import { renderFixedFirewalls } from './rendered';
import { scratch } from '../support/scratch';

describe.each([
  ['cdk', cdk],
  ['cdktf', cdktf],
] as const)('the fixed stacks in %s', (backEnd, app) => {
  const released = readJson<Record<string, string>>(resourcesFile(backEnd));
  const current = app.synthesize(join(scratch, backEnd));

  test('keep every ID, group name and description, so that an upgrade replaces nothing', () => {
    expect(brokenResources(released, current)).toEqual([]);
  });

  test('have nothing that `npm run record` has yet to add', () => {
    expect(Object.keys(current).filter((id) => !(id in released))).toEqual([]);
  });

  test('have a group of each construct', () => {
    const ids = Object.keys(released).join();
    expect(CONSTRUCTS.filter((construct) => !ids.includes(construct))).toEqual([]);
  });
});

describe.each(TARGETS)('the fixed firewalls, rendered as %s,', (target) => {
  const released = readJson<Record<string, string>>(resourcesFile(target));
  const current = renderFixedFirewalls(target, join(scratch, target));

  test("keep every resource, input and output, so that an upgrade replaces nothing and breaks no user's code", () => {
    expect(brokenResources(released, current)).toEqual([]);
  });

  test('have nothing that `npm run record` has yet to add', () => {
    expect(Object.keys(current).filter((id) => !(id in released))).toEqual([]);
  });

  test('have an output of each platform', () => {
    const letters = (text: string) => text.toLowerCase().replace(/[-_]/g, '');
    const outputs = Object.keys(released).flatMap((id) => /^platforms\/outputs?\.(.*)/.exec(letters(id))?.[1] ?? []);
    const hasOutput = (platform: string) => outputs.some((name) => name.startsWith(letters(platform)));
    expect(Object.values(PLATFORM_NAME_OF).filter((platform) => !hasOutput(platform))).toEqual([]);
  });
});

test('a resource that is gone or altered is a break, and a new one is none', () => {
  expect(brokenResources({ a: 'group A', b: 'group B', c: 'rule' }, { a: 'group A.', c: 'rule', d: 'rule' })).toEqual([
    'a was group A, and is group A.',
    'b was group B, and is gone',
  ]);
});
