// A configuration in Terraform's JSON syntax, as CDKTF writes it.
import type { Field } from '../../../files/field';
import type { Inventory } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import type { SharedValues } from '../values';
import { ConfigurationMentions } from './configuration-mentions';
import { ConfigurationValues, member, membersOf } from './configuration-values';
import type { DeployedAttributes } from './deployed-attributes';
import { addGap } from './mentions';
import { flagOtherFiles } from './other-files';
import { type Finish, readResources } from './read';
import type { TerraformResource } from './resource';

/** The arguments that say what a rule allows, or who has which groups and ACLs. */
const DECIDING_ARGUMENT =
  /gress|entry|cidr|port|protocol|self|rule_|security_group|prefix_list|subnet|network_|launch_/;

export function isConfiguration(root: Field): boolean {
  return root.hasAny('resource', 'terraform', 'provider', 'module', 'data', 'variable');
}

/** Shares its outputs at once, and gives the function that reads it. */
export function openConfiguration(root: Field, shared: SharedValues, deployed: DeployedAttributes): () => Finish {
  const values = new ConfigurationValues(root, shared, deployed);
  shared.inventory.scopes.push(values);
  return () => readConfiguration(values, shared.inventory);
}

function readConfiguration(values: ConfigurationValues, inventory: Inventory): Finish {
  const { root } = values;
  const byAddress = new Map(
    ['resource', 'data'].flatMap((mode) =>
      membersOf(root.get(mode)).flatMap((ofType) =>
        membersOf(ofType).flatMap((at) => resourceAt(at, String(ofType.key), mode === 'data', values)),
      ),
    ),
  );
  const mentions = new ConfigurationMentions(values, byAddress);
  const finish = readResources([...byAddress.values()], inventory, mentions);
  flagOtherFiles(root, inventory);
  return () => {
    finish();
    for (const module of membersOf(root.get('module'))) {
      const given = membersOf(module).filter(({ key }) => key !== 'depends_on');
      addGap(mentions.in(given), { kind: 'module', name: String(module.key) }, inventory);
    }
  };
}

function resourceAt(
  at: Field,
  type: string,
  isData: boolean,
  values: ConfigurationValues,
): [string, TerraformResource][] {
  const attributes = at.with(values.evaluate(at.items()[0]?.value));
  const count = attributes.get('count');
  if (count.isSet && Number(count.value) === 0) return [];
  const address = `${isData ? 'data.' : ''}${type}.${at.key}`;
  const uncertainty = uncertaintyOf(attributes, type);
  return [
    [address, { type, isData, name: values.nameOf(address), label: String(at.key), at, attributes, uncertainty }],
  ];
}

function uncertaintyOf(attributes: Field, type: string): Uncertainty | undefined {
  if (attributes.get('for_each').isSet) return { kind: 'repeated', name: 'for_each' };
  if (Number(attributes.get('count').value ?? 1) !== 1) return { kind: 'repeated', name: 'count' };
  // What is deployed may then be an earlier value, or anything that somebody has put in its place.
  const ignored = member(attributes.get('lifecycle'), 'ignore_changes')
    .items()
    .map((each) => /^[\w*]*/.exec(each.textIfAny() ?? '')?.[0] ?? '');
  const written = attributes.members().flatMap(({ key, isSet }) => (isSet ? String(key) : []));
  const isIgnored = (key: string): boolean => ignored.some((each) => [key, 'all', '*'].includes(each));
  const argument = written.find((key) => DECIDING_ARGUMENT.test(key) && isIgnored(key));
  return argument !== undefined && type.startsWith('aws_') ? { kind: 'ignoredChanges', name: argument } : undefined;
}
