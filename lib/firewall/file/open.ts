// The outline of a firewall file. What is in its sections is read once the variables' values are known.
import { dirname, join } from 'node:path';
import { type Field, isMapping } from '../../files/field';
import { FileValue } from '../../files/file-value';
import { fail } from '../../model/errors';
import type { AppStack, TemplateReference } from '../../model/firewall';
import { checkFormatVersion } from '../format-version';
import { readEntries, readText, refuseUnknownKeys } from '../values';

export interface FirewallFile {
  readonly root: FileValue;
  readonly clusters: readonly FileValue[];
  /** Set if an app's synthesis wrote the file. */
  readonly stack?: AppStack;
}

const SECTIONS = ['formatVersion', 'vpc', 'hosts', 'clusters', 'accept', 'stack', '$schema'];

/** No template, plan, dump or matrix file has one of these keys. */
export function isFirewallFile(document: Field): boolean {
  return (
    document.hasAny('clusters', 'accept') || (document.hasAny('formatVersion') && !document.hasAny('roles', 'flows'))
  );
}

export function openFirewallFile(document: Field): FirewallFile {
  const root = new FileValue(document);
  if (!isMapping(root.value) || !isFirewallFile(document))
    fail('bad-content', root, 'this is not a firewall file. Give one that has "formatVersion: 1" and "clusters:".');
  refuseUnknownKeys(root, root.value, SECTIONS);
  checkFormatVersion(root.at('formatVersion'), root.at('formatVersion').value, 'firewall file');
  const stack = root.at('stack');
  return { root, clusters: membersOf(root.at('clusters')), stack: stack.isSet ? readStack(stack) : undefined };
}

/** Of a mapping. One that is not set has none. */
export function membersOf(mapping: FileValue): FileValue[] {
  return mapping.isSet ? readEntries(mapping, mapping.value).map(([key]) => mapping.at(key)) : [];
}

export function textOf(value: FileValue): string {
  return readText(value, value.value).trim();
}

/** Tells the clusters and the variables of one stack from those of another. */
export function qualified({ stack }: Pick<FirewallFile, 'stack'>, name: string): string {
  return stack ? `${stack.path}/${name}` : name;
}

function readStack(section: FileValue): AppStack {
  refuseUnknownKeys(section, section.value, ['path', 'name', 'template', 'references']);
  const pathAt = (value: FileValue): string => join(dirname(section.field.source.name), textOf(value));
  const [path, template] = [textOf(section.at('path')), pathAt(section.at('template'))];
  const references = membersOf(section.at('references')).map((reference): [string, TemplateReference] => {
    refuseUnknownKeys(reference, reference.value, ['value', 'template']);
    const other = reference.at('template');
    const value = reference.at('value').value;
    return [`${path}/${reference.key}`, { origin: reference, value, template: other.isSet ? pathAt(other) : template }];
  });
  const name = section.at('name').isSet ? textOf(section.at('name')) : undefined;
  return { path, name, template, references: new Map(references) };
}
