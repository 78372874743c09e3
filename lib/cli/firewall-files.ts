// Chooses the firewall files, and reads them with the values of their variables.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Field } from '../files/field';
import { type FirewallFile, isFirewallFile, openFirewallFile } from '../firewall/file/open';
import { readFirewallFiles } from '../firewall/file/read';
import type { Inventory } from '../inventory/inventory';
import { readInventory } from '../inventory/read-inventory';
import { VariableResolver } from '../inventory/variables';
import { unique, uniqueBy } from '../model/collections';
import { fail, quote } from '../model/errors';
import { type AppStack, type Firewall, firewallFileBeside } from '../model/firewall';
import { suggest } from '../model/suggest';
import { DEFAULT_FILE, isFolder, isUnwrittenFirewallFile, readInputFiles } from './input-files';

export interface LoadedFirewall {
  readonly firewall: Firewall;
  readonly stacks: readonly AppStack[];
  readonly inventory: Inventory;
  readonly variables: VariableResolver;
}

/**
 * The clusters come from the first of these that has any: --firewall, the inputs, firewall.yaml, and the files beside
 * the input templates. A file that has only `accept` adds to them.
 */
export function chooseFirewallFiles(flagged: readonly string[], inputs: readonly Field[]): FirewallFile[] {
  const open = (path: string, skipsOthers = isFolder(path)): FirewallFile[] =>
    readInputFiles([path])
      .documents.filter((each) => !skipsOthers || isFirewallFile(each))
      .map(openFirewallFile);
  const existing = (paths: readonly string[], skipsOthers = false): FirewallFile[] =>
    unique(paths).flatMap((path) => (existsSync(path) ? open(path, skipsOthers) : []));
  const hasClusters = ({ clusters }: FirewallFile): boolean => clusters.length > 0;
  const chosen: FirewallFile[] = [];
  const add = (files: readonly FirewallFile[]): void => {
    const isSettled = chosen.some(hasClusters);
    chosen.push(...files.filter((file) => !isSettled || !hasClusters(file)));
  };

  add(flagged.flatMap((path) => open(path)));
  add(inputs.filter(isFirewallFile).map(openFirewallFile));
  // Once the clusters are settled, a firewall.yaml that belongs to some other tool is not an error.
  if (flagged.length === 0 && !isUnwrittenFirewallFile(DEFAULT_FILE))
    add(existing([DEFAULT_FILE], chosen.some(hasClusters)));
  if (!chosen.some(hasClusters)) add(existing(inputs.map(({ source }) => firewallFileBeside(source.name))));
  return uniqueBy(chosen, ({ root: { field } }) => `${resolve(field.source.name)} ${field.key}`);
}

/**
 * `documents` give the variables their values. The templates that an app's files refer to are added to them. Terraform's
 * state among `deployed` gives the attributes that those leave open.
 */
export function loadFirewall(
  files: readonly FirewallFile[],
  documents: readonly Field[],
  parameters: ReadonlyMap<string, string>,
  deployed: readonly Field[] = [],
): LoadedFirewall {
  const stacks = files.flatMap(({ stack }) => stack ?? []);
  const given = new Set(documents.map(({ source }) => resolve(source.name)));
  const templates = stacks.flatMap(({ template, references }) => [
    template,
    ...[...references.values()].map((each) => each.template),
  ]);
  const further = readInputFiles(templates.filter((path) => !given.has(resolve(path)))).documents;
  const inventory = readInventory([...documents, ...further], parameters, deployed);
  const variables = new VariableResolver(inventory, parameters, stacks);
  const firewall = readFirewallFiles(files, (name) => variables.textsOf(name));
  refuseUnusedParameters(
    parameters,
    inventory,
    [...variables.used].filter((name) => !variables.isAppReference(name)),
  );
  return { firewall, stacks, inventory, variables };
}

/** A mistyped name would leave the default in force without a word. */
export function refuseUnusedParameters(
  parameters: ReadonlyMap<string, string>,
  { scopes }: Inventory,
  ofFirewall: readonly string[] = [],
): void {
  // A plan has its variables' values filled in already.
  const known = unique([...scopes.flatMap((scope) => (scope.evaluate ? scope.variableNames : [])), ...ofFirewall]);
  const unused = [...parameters.keys()].find((name) => !known.includes(name) && !name.startsWith('AWS::'));
  if (unused === undefined) return;
  const wayOut = known.length > 0 ? suggest(unused, known, 'Remove it, or give one of') : 'Remove it.';
  fail('bad-argument', '--parameter', `no file has a parameter or variable ${quote(unused)}. ${wayOut}`);
}
