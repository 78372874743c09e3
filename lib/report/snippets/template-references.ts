// How a template can refer to a resource or a value.
import { type Field, isMapping } from '../../files/field';
import { Name, type ValueScope } from '../../inventory/inventory';

/** The attributes that give the ID of a group or an ACL, by the type of resource. `Ref` gives any other. */
const ATTRIBUTES = new Map([
  ['AWS::EC2::SecurityGroup', ['GroupId']],
  ['AWS::EC2::VPC', ['DefaultSecurityGroup', 'DefaultNetworkAcl']],
  ['AWS::EKS::Cluster', ['ClusterSecurityGroupId']],
]);
const REFERABLE = /^AWS::EC2::(NetworkAcl|PrefixList)$/;

export interface Reference {
  readonly expression: unknown;
  /** That of the resource which it refers to. A rule on that resource needs it too. */
  readonly condition?: string;
}

export class TemplateReferences {
  public readonly resources: readonly Field[];
  /** The logical IDs that are in use. */
  public readonly taken: Set<string>;
  private readonly byKey = new Map<string, Reference>();

  /** Works out what each resource, parameter, import and nested stack's output of the template comes to. */
  public constructor(public readonly scope: ValueScope) {
    this.resources = scope.root.get('Resources').members();
    this.taken = new Set([...this.resources.map(({ key }) => String(key)), ...scope.variableNames]);
    const references: Reference[] = [
      ...this.resources.filter((resource) => resource.hasAny('Type')).flatMap(referencesTo),
      ...scope.variableNames.map((name) => ({ expression: { Ref: name } })),
      ...lookupsIn(scope.root.get('Resources').value).map((expression) => ({ expression })),
    ];
    for (const reference of references) {
      const value = scope.evaluate?.(reference.expression);
      const key = value instanceof Name ? value.key : value;
      if (typeof key === 'string' && !this.byKey.has(key)) this.byKey.set(key, reference);
    }
  }

  /** Gives nothing if the template has no way to it. An ID or a range may be written as it is. */
  public to(name: Name): Reference | undefined {
    const isLiteral = name.isResolved && name.key === name.text;
    return this.byKey.get(name.key) ?? (isLiteral ? { expression: name.text } : undefined);
  }
}

function referencesTo(resource: Field): Reference[] {
  const [id, type] = [String(resource.key), resource.get('Type').textIfAny() ?? ''];
  const expressions = REFERABLE.test(type)
    ? [{ Ref: id }]
    : (ATTRIBUTES.get(type) ?? []).map((attribute) => ({ 'Fn::GetAtt': [id, attribute] }));
  return expressions.map((expression) => ({ expression, condition: resource.get('Condition').textIfAny() }));
}

/** The expressions that bring in a value from elsewhere. */
function lookupsIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(lookupsIn);
  if (!isMapping(value)) return [];
  const isLookup = ['Fn::ImportValue', 'Fn::GetAtt', 'Fn::Select'].some((name) => name in value);
  return isLookup ? [value] : Object.values(value).flatMap(lookupsIn);
}
