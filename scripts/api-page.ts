// docs/api.md: one page for all three packages. jsii-docgen's is for one package, and repeats all that is inherited.
import * as spec from '@jsii/spec';
import { markdownTable } from '../lib/report/tables';

type Member = spec.Property | spec.Method | spec.EnumMember;

const OPENING = [
  '<!-- Written by `npm run docs` from the doc comments in lib. Edit those, not this file. -->',
  '# API reference',
  'The API is the same in AWS CDK and CDKTF, except in rows that start with "CDK:" or "CDKTF:". Where this page says ' +
    '`ISecurityGroup`, CDKTF has `SecurityGroup`. Members that a class inherits from its framework are not listed.',
];

export function apiPage(cdk: spec.Assembly, cdktf: spec.Assembly): string {
  const types = Object.values(cdk.types ?? {});
  const isConstruct = (type: spec.Type): boolean => spec.isClassType(type) && type.base !== undefined;
  const propsOf = (type: spec.Type): spec.Type[] => types.filter(({ name }) => name === `${type.name}Props`);
  const constructs = types.filter(isConstruct).flatMap((type) => [type, ...propsOf(type)]);
  const others = types.filter((type) => !constructs.includes(type));
  const chapters = Object.entries({
    Constructs: constructs,
    Classes: others.filter(spec.isClassType),
    Structs: others.filter(spec.isInterfaceType),
    Enums: others.filter(spec.isEnumType),
  });

  const firstWith = new Map<string, string>();
  const section = (type: spec.Type): string[] => {
    const table = tableOf(type, cdktf.types?.[`${cdktf.name}.${type.name}`]);
    const twin = spec.isInterfaceType(type) ? firstWith.get(table) : undefined;
    if (!twin) firstWith.set(table, type.name);
    const bases = spec.isInterfaceType(type) ? (type.interfaces ?? []) : [];
    const text = [
      textOf(type.docs),
      ...bases.map((fqn) => `It also has every member of ${linkTo(shortName(fqn))}.`),
    ].join(' ');
    return [`### ${type.name}`, text, twin ? `Its members are the same as those of ${linkTo(twin)}.` : table];
  };
  const contents = chapters.map(([title, list]) => `- ${title}: ${list.map(({ name }) => linkTo(name)).join(', ')}`);
  const body = chapters.flatMap(([title, list]) => [`## ${title}`, ...list.flatMap(section)]);
  return `${[...OPENING, contents.join('\n'), ...body].filter(Boolean).join('\n\n')}\n`;
}

function tableOf(inCdk: spec.Type, inCdktf: spec.Type = inCdk): string {
  const [cdk, cdktf] = [rowsOf(inCdk), rowsOf(inCdktf)];
  const keyOf = (row: string[]): string => row.join().replaceAll('ISecurityGroup', 'SecurityGroup');
  const lacks = (rows: string[][], row: string[]): boolean => !rows.some((each) => keyOf(each) === keyOf(row));
  const marked = (framework: string, [member, ...rest]: string[]): string[] => [`${framework}: ${member}`, ...rest];
  const rows = [
    ...cdk.map((row) => (lacks(cdktf, row) ? marked('CDK', row) : row)),
    ...cdktf.filter((row) => lacks(cdk, row)).map((row) => marked('CDKTF', row)),
  ];
  const heads = ['Member', 'Meaning', ...(spec.isInterfaceType(inCdk) ? ['Default'] : [])];
  return rows.length > 0 ? markdownTable(heads, rows) : '';
}

function rowsOf(type: spec.Type): string[][] {
  const row = (signature: string, member: Partial<Member>, ...more: string[]): string[] =>
    [`\`${signature}\``, meaningOf(member), ...more].map((cell) => cell.replaceAll('|', '\\|'));
  if (spec.isEnumType(type)) return type.members.map((member) => row(member.name, member));

  const { properties = [], methods = [] } = type;
  if (spec.isInterfaceType(type)) return properties.map((prop) => row(declarationOf(prop), prop, defaultOf(prop)));
  const { initializer } = type;
  const prefixOf = (member: spec.Property | spec.Method): string => (member.static ? `${type.name}.` : '');
  return [
    ...(initializer ? [row(`new ${type.name}(${parametersOf(initializer)})`, initializer)] : []),
    ...properties.map((prop) => row(prefixOf(prop) + declarationOf(prop), prop)),
    ...methods.map((each) => row(`${prefixOf(each)}${each.name}(${parametersOf(each)}): ${resultOf(each)}`, each)),
  ];
}

function meaningOf({ docs, parameters = [] }: Partial<spec.Callable>): string {
  const described = parameters.filter((each) => each.docs?.summary);
  return [textOf(docs), ...described.map((each) => `\`${each.name}\`: ${textOf(each.docs)}`)].join('<br>');
}

function textOf({ summary = '', remarks = '' }: spec.Docs = {}): string {
  return `${summary} ${remarks}`.replace(/\s+/g, ' ').trim();
}

/** By jsii's convention a default in words starts with a dash, and any other is code. */
function defaultOf({ optional, docs }: spec.Property): string {
  const text = docs?.default ?? '';
  if (!optional) return 'required';
  return text.startsWith('- ') ? text.slice(2) : `\`${text}\``;
}

function parametersOf({ parameters = [] }: spec.Callable): string {
  return parameters.map(declarationOf).join(', ');
}

function resultOf({ returns }: spec.Method): string {
  return returns ? typeOf(returns.type) : 'void';
}

function declarationOf({ name, type, optional, variadic }: spec.Parameter): string {
  return variadic ? `...${name}: ${listOf(type)}` : `${name}${optional ? '?' : ''}: ${typeOf(type)}`;
}

function typeOf(type: spec.TypeReference): string {
  if (spec.isPrimitiveTypeReference(type)) return type.primitive;
  if (spec.isUnionTypeReference(type)) return type.union.types.map(typeOf).join(' | ');
  if (spec.isIntersectionTypeReference(type)) return type.intersection.types.map(typeOf).join(' & ');
  if (spec.isNamedTypeReference(type)) return shortName(type.fqn);
  const { kind, elementtype } = type.collection;
  return kind === spec.CollectionKind.Array ? listOf(elementtype) : `Record<string, ${typeOf(elementtype)}>`;
}

function listOf(type: spec.TypeReference): string {
  return spec.isUnionTypeReference(type) ? `(${typeOf(type)})[]` : `${typeOf(type)}[]`;
}

function shortName(fqn: string): string {
  return fqn.slice(fqn.lastIndexOf('.') + 1);
}

function linkTo(name: string): string {
  return `[${name}](#${name.toLowerCase()})`;
}
