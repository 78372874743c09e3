// One world with its faults, in one format, and what `check` says of it.
import fc from 'fast-check';
import { command, fileOf } from '../../support/command';
import { firewallFileFor, flagsFor } from './descriptions';
import { design, worldOf } from './designs';
import { fault, withFaults } from './faults';
import { jsonTemplate, yamlTemplate } from './formats/cloudformation';
import { chooser, type Written } from './formats/common';
import { groupDump, ruleDump } from './formats/dumps';
import { configuration } from './formats/terraform';
import { plan, state } from './formats/terraform-show';
import type { World } from './world';

export const FORMATS = { jsonTemplate, yamlTemplate, configuration, plan, state, groupDump, ruleDump };

export const auditCase = fc.record({
  design,
  faults: fc.oneof(fc.array(fault, { maxLength: 1 }), fc.array(fault, { minLength: 1, maxLength: 3 })),
  format: fc.constantFrom(...Object.keys(FORMATS)),
  hasFirewallFile: fc.boolean(),
  styleSeed: fc.noShrink(fc.integer({ min: 1, max: 2 ** 30 })),
});

export type Case = typeof auditCase extends fc.Arbitrary<infer T> ? T : never;

export const worldIn = (each: Case) => withFaults(worldOf(each.design), each.faults);

export const writtenAs = (world: World, { format, styleSeed }: Case): Written =>
  FORMATS[format](world, chooser(styleSeed));

/** Flags cannot close outbound traffic. */
export const describedIn = ({ cluster }: World, written: Written, { hasFirewallFile }: Case) =>
  hasFirewallFile || !cluster.allowAllOutbound ? firewallFileFor(cluster, written) : flagsFor(cluster, written);

export function runCheck({ files }: Pick<Written, 'files'>, flags: string[]) {
  const { output, messages, status } = command(
    'check --format json',
    files.map((file) => fileOf(file)),
    flags,
  );
  return { status, messages, findings: status === 2 ? [] : (JSON.parse(output).findings as any[]) };
}
