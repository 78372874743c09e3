import { CfnElement, CfnResource, DefaultTokenResolver, Reference, Stack, Token, Tokenization } from 'aws-cdk-lib';
import type { IPostProcessor, IResolvable, IResolveContext } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import type { InputSyntax } from '../model/cluster';
import { stackMark } from '../plan/identity';
import { isPlaceholderText, isVpcLookupPending } from './lookups';

/** Attributes that give the same ID as `Ref` does. */
const ID_ATTRIBUTES: Record<string, string | undefined> = {
  'AWS::EC2::PrefixList': 'PrefixListId',
  'AWS::EC2::SecurityGroup': 'GroupId',
  'AWS::EC2::Subnet': 'SubnetId',
  'AWS::EC2::VPC': 'VpcId',
};

export function cdkSyntax(scope: IConstruct): InputSyntax {
  return {
    notation: 'props',
    vpcProp: 'vpc',
    isLookupPending: () => isVpcLookupPending(scope),
    kindOf(text) {
      if (isPlaceholderText(text, scope)) return 'placeholder';
      // Every token has a brace. Looking for that first spares a fleet's thousands of ranges CDK's slower tests.
      if (!text.includes('{')) return 'text';
      if (Token.isUnresolved(text)) return 'token';
      return Token.isUnresolved([text]) ? 'list' : 'text';
    },
  };
}

/** Resolves tokens to text that names their targets, whichever stack asks, and whether or not it has imported them. */
export function resolveToNames(value: unknown, stack: Stack): unknown {
  return Tokenization.resolve(value, { scope: stack, resolver: NAMING_RESOLVER });
}

export function spell(value: unknown, stack: Stack): string {
  return asText(resolveToNames(value, stack));
}

function asText(resolved: unknown): string {
  if (typeof resolved === 'string' || typeof resolved === 'number') return String(resolved);
  return resolved === undefined ? '' : `\${${JSON.stringify(resolved)}}`;
}

class NamingResolver extends DefaultTokenResolver {
  public override resolveToken(token: IResolvable, context: IResolveContext, postProcessor: IPostProcessor): unknown {
    if (!Reference.isReference(token) || !CfnElement.isCfnElement(token.target)) {
      return super.resolveToken(token, context, postProcessor);
    }
    const { target, displayName } = token;
    const home = Stack.of(target);
    const idAttribute = CfnResource.isCfnResource(target) ? ID_ATTRIBUTES[target.cfnResourceType] : undefined;
    const attribute = displayName === 'Ref' || displayName === idAttribute ? '' : `.${displayName}`;
    return `\${${stackMark(home.node.path)}${String(home.resolve(target.logicalId))}${attribute}}`;
  }
}

const NAMING_RESOLVER = new NamingResolver({ join: (left, right) => asText(left) + asText(right) });
