// Whatever refers to a group, an ACL, a subnet or a prefix list, and is not known to leave it alone, may change it.
import { type Field, isMapping } from '../../../files/field';
import { Name, type Resource } from '../../inventory';
import type { Gap } from '../../uncertainty';
import type { Declarations } from './declarations';
import { Either, Input, leavesOf } from './names';
import { NESTED_STACK } from './nesting';
import { EC2, FOLLOWED_PROPERTIES, HARMLESS, HARMLESS_TRANSFORM, WHOLLY_READ } from './resource-types';
import type { Declared, Stack } from './stack';

const WRITTEN_ID = /\b(?:sg|acl|subnet|pl)-\w+/g;
const LABELS = /^(LaunchTemplateData\.)?(Tags|TagSpecifications|Description)(\.|$)/;
/** What an instance runs at its start. */
const SCRIPTS = /^(LaunchTemplateData\.)?UserData$|^Metadata\./;

/** A text or a name, and the keys that lead to it: `VpcConfig.SubnetIds`. */
interface Use {
  readonly path: string;
  readonly leaf: unknown;
}

export function noteWhatIsNotUnderstood(declarations: Declarations): void {
  for (const stack of declarations.stacks) noteMacros(stack, declarations);
  for (const declared of declarations.all) {
    const { type, name, at, props } = declared;
    if (HARMLESS.test(type)) continue;
    if (hasMacro(at.get('Properties').value)) declarations.inventory.gaps.push({ kind: 'macro', at });
    if (WHOLLY_READ.test(type) || name.stack.children.has(name.id)) continue;
    const metadata = at.get('Metadata').value;
    const init = isMapping(metadata) ? name.stack.evaluate(metadata['AWS::CloudFormation::Init']) : undefined;
    const uses = [...usesIn(props.value), ...usesIn(init, 'Metadata.Init')].filter(
      ({ path }) => !isFollowed(type, path),
    );
    const gap: Gap =
      type === NESTED_STACK
        ? { kind: 'nestedStack', name: name.text }
        : { kind: 'notUnderstood', name: name.text, type };
    // What has an ACL too may give it to the subnet.
    const hasAcl = uses.some(({ leaf }) => leaf instanceof Name && declarations.inventory.acls.find(leaf));
    note(gap, uses, declarations, (path) => !hasAcl && onlyLivesThere(declared, path));
  }
}

function note(
  gap: Gap,
  uses: readonly Use[],
  declarations: Declarations,
  sparesSubnet: (path: string) => boolean,
): void {
  const { groups, acls, subnets, prefixLists } = declarations.inventory;
  const touched = new Set<Resource | undefined>();
  for (const use of uses) {
    const { path, leaf } = use;
    const names = leaf instanceof Name ? [leaf] : (String(leaf).match(WRITTEN_ID) ?? []).map((id) => Name.of(id));
    for (const index of [groups, acls, prefixLists, ...(sparesSubnet(path) ? [] : [subnets])]) {
      for (const name of names) touched.add(index.find(name));
    }
    for (const group of groupsThatMayBeMeant(use, declarations)) touched.add(group);
  }
  for (const resource of touched) resource?.gaps.push(gap);
}

/** A group that goes by its name, or a value from outside that says it is a group, and may be another file's. */
function groupsThatMayBeMeant({ path, leaf }: Use, declarations: Declarations): readonly Resource[] {
  if (typeof leaf === 'string') return /(Security|\b)Group(Name)?s?$/.test(path) ? declarations.groupsCalled(leaf) : [];
  if (!(leaf instanceof Input) || !(leaf.isGroup || /SecurityGroup/i.test(`${path} ${leaf.text}`))) return [];
  return declarations.inventory.groups.all.filter(({ name }) => leaf.mayBe(name));
}

function usesIn(value: unknown, path = ''): Use[] {
  if (Array.isArray(value)) return value.flatMap((item) => usesIn(item, path));
  if (isMapping(value))
    return Object.entries(value).flatMap(([key, each]) => usesIn(each, path ? `${path}.${key}` : key));
  if (!(value instanceof Either)) return leavesOf(value).map((leaf) => ({ path, leaf }));
  // Only a choice between mappings has paths inside it.
  const hasKeys = value.parts.flat().some(isMapping);
  return hasKeys ? usesIn(value.parts, path) : leavesOf(value).map((leaf) => ({ path, leaf }));
}

/** A custom resource's properties mean whatever its code makes of them, whatever they are called. */
function isOfAws(type: string): boolean {
  return /^AWS::(?!CloudFormation::)\w+::\w+$/.test(type);
}

function isFollowed(type: string, path: string): boolean {
  if (FOLLOWED_PROPERTIES.get(type)?.some((each) => `${path}.`.startsWith(`${each}.`))) return true;
  return isOfAws(type) && LABELS.test(path);
}

/** Where AWS's own types name a subnet at their top, or beside their groups, they put something in it. */
function onlyLivesThere({ type }: Declared, path: string): boolean {
  const [top] = path.split('.');
  const isBesideGroups =
    FOLLOWED_PROPERTIES.get(type)?.some((each) => each.startsWith(`${top}.`)) && /Subnet/.test(path);
  return isOfAws(type) && (/Subnet|^VPCZoneIdentifier$/.test(top) || isBesideGroups === true || SCRIPTS.test(path));
}

function noteMacros(stack: Stack, declarations: Declarations): void {
  const { root } = stack;
  const { gaps } = declarations.inventory;
  const resources = root.get('Resources').members();
  const macros = [
    ...root
      .get('Transform')
      .items()
      .filter(({ value }) => !HARMLESS_TRANSFORM.test(String(value))),
    ...[root, root.get('Parameters'), root.get('Conditions'), root.get('Resources'), ...resources]
      .filter((field) => field.hasAny('Fn::Transform'))
      .map((field) => field.get('Fn::Transform')),
  ];
  const loops = resources.filter(({ key }) => String(key).startsWith('Fn::') && key !== 'Fn::Transform');
  for (const at of [...macros, ...loops.filter(mayMakeWhatIsRead)]) gaps.push({ kind: 'macro', at });
  for (const at of [...loops.filter((loop) => !mayMakeWhatIsRead(loop)), root.get('Globals')]) {
    const gap = {
      kind: 'notUnderstood',
      name: String(at.key),
      type: at.key === 'Globals' ? 'AWS::Serverless' : 'Fn::ForEach',
    } as const;
    const uses = usesIn(stack.evaluate(at.value)).filter(({ path }) => !path.startsWith('Function.VpcConfig.'));
    note(gap, uses, declarations, () => false);
  }
}

/** Whether a loop has a type that is read here, a type or a reference that it computes, or a macro. */
function mayMakeWhatIsRead({ value }: Field): boolean {
  const text = JSON.stringify(value);
  const isComputed = /"(Type|Ref|Fn::GetAtt)":\[?(\{|"[^"]*[$&]\{)|\$\{[^}"]*[$&]\{/.test(text);
  return (
    isComputed ||
    hasMacro(value) ||
    text.includes(EC2) ||
    /::(AutoScaling|EKS|ElasticLoadBalancing(V2)?|CloudFormation)::/.test(text)
  );
}

function hasMacro(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasMacro);
  return (
    isMapping(value) &&
    Object.entries(value).some(([key, each]) => /^Fn::(Transform|ForEach)/.test(key) || hasMacro(each))
  );
}
