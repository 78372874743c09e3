// CloudFormation templates. They are read together, since one may nest another, or import what another exports.
import { parseDocuments } from '../../../files/documents';
import type { Field } from '../../../files/field';
import { unique } from '../../../model/collections';
import type { SharedValues } from '../values';
import { readBalancers } from './balancers';
import { CarrierReader } from './carriers';
import { Declarations } from './declarations';
import { Deployment } from './deployment';
import { readEks } from './eks';
import { describeGroups, GroupRules } from './groups';
import { readAcls, readDefaults, readNetworks } from './networks';
import { noteWhatIsNotUnderstood } from './not-understood';

const SECTIONS = ['Resources', 'AWSTemplateFormatVersion'];

const DEPLOYMENTS = new WeakMap<Field, Deployment>();

export function isTemplate(root: Field): boolean {
  return root.hasAny(...SECTIONS, 'TemplateBody');
}

/** To be called after the other formats are read: a template may name their groups by ID or by name. */
export function readTemplates(documents: readonly Field[], { inventory, parameters }: SharedValues): void {
  if (documents.length === 0) return;
  const deployment = new Deployment(documents.map(templateIn), inventory, parameters);
  const { stacks } = deployment;
  for (const document of documents) DEPLOYMENTS.set(document, deployment);
  inventory.scopes.push(...stacks);
  const declarations = new Declarations(stacks, inventory);
  describeGroups(declarations);
  readNetworks(declarations);
  readAcls(declarations);
  const rules = new GroupRules(declarations);
  rules.read();
  const carriers = new CarrierReader(declarations);
  carriers.read();
  readEks(carriers, rules);
  readBalancers(carriers);
  readDefaults(declarations, rules);
  noteWhatIsNotUnderstood(declarations);
}

/** For advice: `NAME=VALUE` for each of the words that is a parameter without a value, with its likely one if any. */
export function settingsFor(words: readonly string[], { document }: Field): string[] {
  return unique(words).flatMap((word) => DEPLOYMENTS.get(document)?.settingFor(word) ?? []);
}

/** `aws cloudformation get-template` prints a JSON template as an object, and a YAML one as text. */
function templateIn(document: Field): Field {
  if (document.hasAny(...SECTIONS)) return document;
  const body = document.get('TemplateBody');
  const [parsed, ...more] =
    typeof body.value === 'string' ? parseDocuments({ name: body.where, text: body.value }) : [body];
  if (more.length > 0 || !parsed.hasAny(...SECTIONS)) {
    body.fail('it is not one template. Give what `aws cloudformation get-template` prints, whole.');
  }
  return body.with(parsed.value);
}
