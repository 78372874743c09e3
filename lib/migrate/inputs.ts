// What each of the module's variables holds in the deployed state. Rules can be compared only by their real values.
import type { NameFinder } from '../analyze/placing/names';
import { inFile } from '../emit/stack/comments';
import type { GroupOutline } from '../emit/stack/outline';
import type { Input } from '../emit/stack/references';
import type { Stack } from '../emit/stack/rendering';
import type { Value } from '../files/hcl';
import { ACCOUNT_ID, GROUP_ID, type IdShape, LIST_ID, SUBNET_ID, VPC_ID } from '../firewall/place-reader';
import type { SecurityGroup } from '../inventory/inventory';
import { unique } from '../model/collections';
import { fail, quote } from '../model/errors';
import { variableText } from '../model/firewall';
import { readCidr } from '../model/range-text';
import { closestTo, suggest } from '../model/suggest';
import type { AppReferences } from './app-references';
import type { State } from './state';

export interface DeployedInput {
  /** The name of the module's variable. */
  readonly variable: string;
  readonly value: string;
  /** What the root module passes for it. */
  readonly argument: Value;
}

export interface InputSources {
  readonly state: State;
  readonly finder: NameFinder;
  readonly app: AppReferences;
  readonly groups: ReadonlyMap<GroupOutline, SecurityGroup>;
  /** The values of `--var`. */
  readonly given: ReadonlyMap<string, string>;
}

const ID_SHAPES: Record<Exclude<Input['kind'], 'ipv4' | 'ipv6'>, IdShape> = {
  group: GROUP_ID,
  prefixList: LIST_ID,
  vpc: VPC_ID,
  subnet: SUBNET_ID,
  account: ACCOUNT_ID,
};

/** By each input's text in the plan. */
export function findInputs(stack: Stack, sources: InputSources): Map<string, DeployedInput> {
  const { state, app, given } = sources;
  const named = stack.references.inputs.map((input) => ({ input, variable: stack.names.spelling.ofInput(input) }));
  const variables = named.map(({ variable }) => variable);
  const stray = [...given.keys()].find((name) => !variables.includes(name));
  if (stray !== undefined) {
    const wayOut = variables.length > 0 ? suggest(stray, variables) : 'Remove it.';
    fail('bad-argument', '--var', `the module has no variable ${quote(stray)}. ${wayOut}`);
  }

  const found = named.map(({ input, variable }) => {
    const typed = given.get(variable);
    const value = typed === undefined ? valueInState(stack, input, sources) : checked(variable, typed, input);
    return { input, variable, value };
  });
  const missing = found.filter(({ value }) => value === undefined);
  if (missing.length > 0) {
    const names = missing.map(({ input }) => inFile(input.text)).join(', ');
    const flags = missing.map(({ variable }) => `--var ${variable}=VALUE`).join(' ');
    state.root.fail(`it does not show the value of ${names}, so rules cannot be compared. Add ${flags}.`);
  }
  return new Map(
    found.map(({ input, variable, value = '' }) => {
      const argument = app.expressionOf(input.name) ?? state.inRootModule(value);
      return [input.text, { variable, value, argument }];
    }),
  );
}

function valueInState(stack: Stack, input: Input, sources: InputSources): string | undefined {
  const { finder, app } = sources;
  const { name, kind, isVariable, cluster } = input;
  if (!isVariable) return groupCalled(stack, input, sources);
  // This state may have a resource at the address that an app's file gives for another stack.
  const expression = app.has(name) ? app.expressionOf(name)?.code : name;
  const found = expression === undefined ? undefined : finder.nameOf(cluster.origin, variableText(expression));
  if (found?.isResolved) return found.key;
  return kind === 'vpc' ? vpcOfGroups(stack, input, sources) : undefined;
}

function groupCalled({ names }: Stack, input: Input, { state, finder }: InputSources): string {
  const { all } = state.inventory.groups;
  const group = finder.resourceCalled(input.cluster.origin, input.name, all);
  if (group) return group.name.key;
  const closest = closestTo(
    input.name,
    all.flatMap(({ aliases }) => [...aliases]),
  );
  const guess = closest === undefined ? '' : ` Did you mean ${quote(closest)}?`;
  const wayOut = `If it is managed elsewhere, add --var ${names.spelling.ofInput(input)}=ID.`;
  return state.root.fail(`it has no security group ${quote(input.name)}.${guess} ${wayOut}`);
}

/** A state keeps no variables, but the deployed groups of the clusters in a VPC show which one it is. */
function vpcOfGroups({ outline }: Stack, { text }: Input, { state, finder, groups }: InputSources): string | undefined {
  const inVpc = new Set([
    ...outline.groups.filter(({ plan }) => plan.vpcId === text).map(({ cluster }) => cluster.path),
    ...outline.acls.filter(({ vpcId }) => vpcId === text).map(({ users }) => users[0]),
  ]);
  const deployed = outline.groups
    .filter(({ cluster }) => inVpc.has(cluster.path))
    .map(
      (group) =>
        groups.get(group) ??
        finder.resourceCalled(group.cluster.origin, group.plan.id.text, state.inventory.groups.all),
    );
  const [vpc, ...others] = unique(deployed.flatMap((group) => group?.vpc?.key ?? []));
  return others.length === 0 ? vpc : undefined;
}

function checked(variable: string, value: string, { kind }: Input): string {
  const where = `--var ${variable}`;
  if (kind === 'ipv4' || kind === 'ipv6') return readCidr(where, value, kind).text;
  const { pattern, what, example } = ID_SHAPES[kind];
  if (pattern.test(value)) return value;
  return fail('bad-hosts', where, `${quote(value)} is not a valid ${what}. Give one such as '${example}'.`);
}
