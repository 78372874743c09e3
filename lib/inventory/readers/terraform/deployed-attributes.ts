// What a state, or a plan, knows of the attributes that a configuration can only refer to.
import type { Field } from '../../../files/field';
import { groupBy, uniqueBy } from '../../../model/collections';
import { parseAddress } from './address';
import { type TerraformResource, valuesAt } from './resource';
import { isShown, shownResources } from './show';

export class DeployedAttributes {
  private readonly byAddress: ReadonlyMap<string, readonly TerraformResource[]>;

  public constructor(documents: readonly Field[]) {
    const resources = documents.filter(isShown).flatMap(shownResources);
    this.byAddress = groupBy(resources, ({ name }) => name.text);
  }

  /** Of an expression such as `aws_subnet.a.cidr_block`. */
  public valueOfExpression(expression: string): unknown {
    const attribute = parseAddress(expression)?.attribute;
    return attribute ? this.valueOf(expression.slice(0, -attribute.length), attribute.slice(1)) : undefined;
  }

  /** Text, a number or a list of those. Files that disagree settle nothing. */
  public valueOf(address: string, path: string): unknown {
    const values = (this.byAddress.get(address) ?? []).map(({ attributes }) =>
      valuesAt(attributes, path).map(({ value }) => value),
    );
    const [items = [], ...others] = uniqueBy(values, (each) => JSON.stringify(each));
    const isPlain = (item: unknown): boolean => typeof item === 'number' || (typeof item === 'string' && item !== '');
    if (others.length > 0 || items.length === 0 || !items.every(isPlain)) return undefined;
    return items.length === 1 ? items[0] : items;
  }
}
