// What each of the module's variables holds in the deployed state. Rules can be compared only by their real values.
import type { NameFinder } from '../analyze/placing/names';
import { inFile } from '../emit/stack/comments';
import type { GroupOutline } from '../emit/stack/outline';
import type { Input } from '../emit/stack/references';
import type { Stack } from '../emit/stack/rendering';
import { ruleAddress } from '../emit/terraform/addresses';
import type { Value } from '../files/hcl';
import type { SecurityGroup } from '../inventory/inventory';
import { groupBy, unique } from '../model/collections';
import { fail, quote } from '../model/errors';
import { variableText } from '../model/firewall';
import { ACCOUNT_ID, GROUP_ID, type IdShape, LIST_ID, readId, SUBNET_ID, VPC_ID } from '../model/id-shapes';
import type { Origin } from '../model/origin';
import { readCidr } from '../model/range-text';
import { closestTo, suggest } from '../model/suggest';
import type { AppReferences } from './app-references';
import { heldRulesOf } from './rules';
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

  const [inModule, vpcs] = [valuesInModule(stack, state), vpcsOfGroups(stack, sources)];
  const deployedValueOf = (input: Input): string | undefined =>
    valueInState(input, sources) ?? inModule.get(input.text) ?? vpcs.get(input.text);
  const found = named.map(({ input, variable }) => {
    const typed = given.get(variable);
    const value = typed === undefined ? deployedValueOf(input) : checked(variable, typed, input);
    if (value === undefined && !input.isVariable) refuseUnknownGroup(stack, input, state);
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

function valueInState({ name, isVariable, cluster }: Input, sources: InputSources): string | undefined {
  const { state, finder, app } = sources;
  if (!isVariable) return groupCalled(cluster.origin, name, sources)?.name.key;
  const ofOtherStack = app.crossStackOutputOf(name);
  if (ofOtherStack) return state.crossStackValue(ofOtherStack);
  const expression = app.has(name) ? app.expressionOf(name)?.code : name;
  if (expression === undefined) return undefined;
  const found = finder.nameOf(cluster.origin, variableText(expression));
  return found.isResolved ? found.key : undefined;
}

function groupCalled(origin: Origin, word: string, { state, finder }: InputSources): SecurityGroup | undefined {
  return finder.resourceCalled(origin, word, state.groupsCalled(word));
}

function refuseUnknownGroup({ names }: Stack, input: Input, state: State): never {
  const closest = closestTo(
    input.name,
    state.inventory.groups.all.flatMap(({ aliases }) => [...aliases]),
  );
  const guess = closest === undefined ? '' : ` Did you mean ${quote(closest)}?`;
  const wayOut = `If it is managed elsewhere, add --var ${names.spelling.ofInput(input)}=ID.`;
  return state.root.fail(`it has no security group ${quote(input.name)}.${guess} ${wayOut}`);
}

/** A state keeps no variables, but a deployed rule that keeps its address shows what its group and its peer are. */
function valuesInModule(stack: Stack, state: State): Map<string, string> {
  if (!state.hasModule) return new Map();
  const deployed = new Map(state.inventory.groups.all.flatMap(heldRulesOf).map((each) => [each.rule.id, each]));
  const pairs = stack.outline.groups.flatMap((outline) =>
    outline.rules.flatMap((planned): [string, string][] => {
      const same = deployed.get(state.inModule(ruleAddress(stack, outline, planned)));
      if (!same) return [];
      return [
        [outline.plan.id.text, same.group.name.key],
        [planned.peer.text, same.rule.peer.name.key],
      ];
    }),
  );
  return new Map(pairs);
}

/** The deployed groups of the clusters in a VPC show which one it is. By each VPC's text in the plan. */
function vpcsOfGroups({ outline }: Stack, sources: InputSources): Map<string, string> {
  const groupsByCluster = groupBy(outline.groups, ({ cluster }) => cluster.path);
  const uses = [
    ...outline.groups.map(({ plan, cluster }) => ({ text: plan.vpcId, path: cluster.path })),
    ...outline.acls.map(({ vpcId, users }) => ({ text: vpcId, path: users[0] })),
  ];
  const vpcOf = (group: GroupOutline): string | undefined =>
    (sources.groups.get(group) ?? groupCalled(group.cluster.origin, group.plan.id.text, sources))?.vpc?.key;
  const pairs = [...groupBy(uses, ({ text }) => text)].flatMap(([text, ofVpc]): [string, string][] => {
    if (text === undefined) return [];
    const groups = unique(ofVpc.map(({ path }) => path)).flatMap((path) => groupsByCluster.get(path) ?? []);
    const vpcs = unique(groups.flatMap((group) => vpcOf(group) ?? []));
    return vpcs.length === 1 ? [[text, vpcs[0]]] : [];
  });
  return new Map(pairs);
}

function checked(variable: string, value: string, { kind }: Input): string {
  const where = `--var ${variable}`;
  return kind === 'ipv4' || kind === 'ipv6' ? readCidr(where, value, kind).text : readId(where, value, ID_SHAPES[kind]);
}
