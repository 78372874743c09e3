import type { IConstruct } from 'constructs';

export function detach({ node }: IConstruct): void {
  node.scope?.node.tryRemoveChild(node.id);
}
