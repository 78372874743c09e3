// Reads properties whose values may be unresolved at any level.
import { type Field, isMapping } from '../../../files/field';
import { Name, type Resource } from '../../inventory';
import { addTags } from '../fields';
import { Either, isText, spell } from './names';

/** The items of a list, with those of both outcomes of an `Fn::If`. What is otherwise unresolved is one item. */
export function itemsOf(field: Field): Field[] {
  const { value } = field;
  if (value instanceof Either) return value.parts.flatMap((outcome) => itemsOf(field.with(outcome)));
  return Array.isArray(value) ? field.items().flatMap(itemsOf) : field.items();
}

/** The value at a path such as `VpcConfig.SubnetIds`. Below something unresolved, all is unresolved. */
export function dig(field: Field, path: string): Field {
  return path.split('.').reduce(member, field);
}

function member(field: Field, key: string): Field {
  const { value } = field;
  const inside = (each: unknown): unknown => member(field.with(each), key).value;
  if (value instanceof Either) {
    const outcomes = value.parts.map(inside);
    if (outcomes[0] === outcomes[1]) return field.with(outcomes[0]);
    return field.with(new Either(`${key} of ${value.text}`, outcomes, value.scope, value.uncertainty));
  }
  if (Array.isArray(value)) return field.with(value.map(inside));
  return value instanceof Name ? field : field.get(key);
}

/** Of a list of IDs. An `Fn::If` gives those that both outcomes have, and itself for the rest. */
export function namesIn(field: Field): Name[] {
  const { value } = field;
  if (value instanceof Either) {
    const [first, second] = value.parts.map((outcome) => namesIn(field.with(outcome)));
    const common = first.filter(({ key }) => second.some((other) => other.key === key));
    return common.length === Math.max(first.length, second.length) ? common : [...common, value];
  }
  if (value instanceof Name) return [value];
  if (Array.isArray(value)) return field.items().flatMap(namesIn);
  return field.isSet && value !== '' ? [Name.of(field.text())] : [];
}

/** Text, or text with holes. */
export function spelled({ value }: Field): string | undefined {
  return value instanceof Name ? spell(value) : isText(value) ? String(value) : undefined;
}

/** A key or a value that is not resolved is recorded with its holes, as in `kubernetes.io/cluster/${Name}`. */
export function readTags(resource: Resource, tags: Field): void {
  const pairs = isMapping(tags.value)
    ? tags.members().map((value) => [value.with(value.key), value])
    : tags.items().flatMap((tag) => (isMapping(tag.value) ? [[tag.get('Key'), tag.get('Value')]] : []));
  for (const [key, value] of pairs) {
    const name = spelled(key);
    if (name === undefined || resource.tags.has(name)) continue;
    addTags(resource, tags.with([{ Key: name, Value: spelled(value) }]));
    if (key.value instanceof Name || value.value instanceof Name) resource.tagsWithHoles.add(name);
  }
}
