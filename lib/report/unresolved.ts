// What would settle a value or a condition. That depends on the kind of file, and only some take --parameter.
import type { Field } from '../files/field';
import { formatOf } from '../inventory/read-inventory';
import { settingsFor } from '../inventory/readers/cloudformation';
import type { Resource } from '../inventory/resource';
import type { Gap } from '../inventory/uncertainty';
import { unique } from '../model/collections';
import { shellWord } from '../model/shell-word';

export const ADD_THE_REST = 'Add the file that has the other rules, or check what is deployed instead.';
export const ADD_LIST_ENTRIES =
  "Add the prefix list's entries: the file that defines it, or the output of aws ec2 get-managed-prefix-list-entries.";
const CHECK_DEPLOYED = 'check what is deployed instead';
const CHECK_A_PLAN = 'Terraform works that out in a plan: check what terraform show -json prints for one.';

/** `at` is in the file that has the gap. */
export function howToSettle(gap: Gap, at: Field): string {
  switch (gap.kind) {
    case 'condition':
      return gap.parameters?.length
        ? `${howToGive(gap.parameters)} to settle the condition, or ${CHECK_DEPLOYED}.`
        : `No parameter settles the condition, so ${CHECK_DEPLOYED}.`;
    case 'nestedStack':
      return `Add the nested stack's template, or ${CHECK_DEPLOYED}.`;
    case 'unresolvedValue':
    case 'unresolvedRules':
      return howToResolve(gap.name, at);
    case 'repeated':
    case 'dynamicBlock':
    case 'module':
      return formatOf(at.document) === 'configuration' ? CHECK_A_PLAN : howToResolve(undefined, at);
    case 'allowAllMayBeDropped':
      return "Write the group's outbound rules all inline, or all as resources of their own.";
    case 'secondAcl':
      return 'A subnet has one ACL. Remove one of the two associations.';
    case 'severalPeers':
      return 'Write a rule for each peer.';
    case 'unknownProperty':
      return `Correct its name or remove it, or ${CHECK_DEPLOYED}.`;
    case 'notUnderstood':
      return `See what that does, or ${CHECK_DEPLOYED}.`;
    case 'missingList':
      return 'Give the whole output of the command, without --query.';
    default:
      return ADD_THE_REST;
  }
}

/** No other file has the rules of a group whose ID a plan does not show. */
export function howToAddTheRest(resources: readonly Resource[]): string {
  const untraced = resources.find(({ name, at }) => !name.isResolved && formatOf(at.document) === 'show');
  return untraced ? howToResolve(untraced.name.text, untraced.at) : ADD_THE_REST;
}

/** `value` is a name or an expression, in the language of the file that `at` is in. */
export function howToResolve(value: string | undefined, { document }: Field): string {
  if (value?.startsWith('pl-')) return ADD_LIST_ENTRIES;
  const words = (value ?? '').match(/[\w:.-]+/g) ?? [];
  switch (formatOf(document)) {
    case 'show':
      return 'A plan does not show that before it is applied. Check the state afterwards, with terraform show -json.';
    case 'dump':
      return 'Add the output of the aws ec2 describe-... command that shows it.';
    case 'configuration': {
      const variables = words.flatMap((word) => /^var\.([\w-]+)/.exec(word)?.[1] ?? []);
      return variables.length > 0 && words.length === 1 ? `${howToGive(variables)}, or check a plan.` : CHECK_A_PLAN;
    }
    case 'template': {
      const settings = settingsFor(words, document).map((setting) => `--parameter ${shellWord(setting)}`);
      if (settings.length > 0) return `Give ${settings.join(' ')}, or ${CHECK_DEPLOYED}.`;
      const parameters = openParameters(words, document);
      if (parameters.length > 0) return `${howToGive(parameters)}, or ${CHECK_DEPLOYED}.`;
      return `If another stack gives the value, add its template. Otherwise ${CHECK_DEPLOYED}.`;
    }
    case undefined:
      return `Give the value with --parameter NAME=VALUE, or ${CHECK_DEPLOYED}.`;
  }
}

/** The parameters among the words: those without a usable default, or else all. */
function openParameters(words: readonly string[], template: Field): string[] {
  const declared = template.get('Parameters');
  const named = words.filter((word) => declared.get(word).isSet || /^AWS::(?!NoValue)\w+$/.test(word));
  const isOpen = (name: string): boolean =>
    !declared.get(name).hasAny('Default') || /^AWS::SSM/.test(declared.get(name).get('Type').textIfAny() ?? '');
  return named.some(isOpen) ? named.filter(isOpen) : named;
}

function howToGive(names: readonly string[]): string {
  return `Give ${unique(names)
    .map((name) => `--parameter ${shellWord(`${name}=VALUE`)}`)
    .join(' ')}`;
}
