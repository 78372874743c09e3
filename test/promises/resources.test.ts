// Unlike a snapshot, the record cannot be updated to fit a change: `npm run record` only adds to it.
import { join } from 'node:path';
import { brokenResources, resourcesFile } from '../../scripts/baseline';
import { readJson } from '../../scripts/project';
import { CONSTRUCTS } from '../support/registry';
import * as cdk from './cdk-app';
import * as cdktf from './cdktf-app';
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

test('a resource that is gone or altered is a break, and a new one is none', () => {
  expect(brokenResources({ a: 'group A', b: 'group B', c: 'rule' }, { a: 'group A.', c: 'rule', d: 'rule' })).toEqual([
    'a was group A, and is group A.',
    'b was group B, and is gone',
  ]);
});
