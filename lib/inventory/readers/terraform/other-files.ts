// Terraform reads all the files in a configuration's folder as one.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Field } from '../../../files/field';
import type { Inventory } from '../../inventory';

const TERRAFORM_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/;
const OVERRIDE_FILE = /(^|_)override\.(tf|tofu)(\.json)?$/;
/** The blocks with which an override file can change a rule, in either syntax. */
const DECIDING_BLOCK = /(^\s*|")(resource|module|locals|variable|data)\b/m;
const ADDING_BLOCK = /(^\s*|")(resource|module)\b/m;
/** The ways in which such a block can get hold of a group, an ACL or a subnet. */
const HOLD = /security_group|network_acl|subnet|prefix_list|\b(sg|acl)-|\b(local|module)\./;

/** Leaves a gap for each file beside `root` that may change its rules, and that is not read. */
export function flagOtherFiles(root: Field, inventory: Inventory): void {
  const path = resolve(root.source.name);
  if (!/\.(tf|tofu)\.json$/.test(path)) return;
  const read = new Set(inventory.scopes.map((scope) => resolve(scope.root.source.name)));
  for (const entry of readdirSync(dirname(path), { withFileTypes: true })) {
    const { name } = entry;
    const [other, isOverride] = [resolve(dirname(path), name), OVERRIDE_FILE.test(name)];
    if (entry.isDirectory() || !TERRAFORM_FILE.test(name) || other === path || (read.has(other) && !isOverride))
      continue;
    const text = readFileSync(other, 'utf8');
    if (isOverride ? DECIDING_BLOCK.test(text) : ADDING_BLOCK.test(text) && HOLD.test(text)) {
      const type = isOverride ? 'an override file' : 'another file of the configuration';
      inventory.gaps.push({ kind: 'notUnderstood', name, type, at: root });
    }
  }
}
