// Which of the given templates an AWS::CloudFormation::Stack resource deploys.
import { createHash } from 'node:crypto';
import { basename, dirname, resolve, sep } from 'node:path';
import { type Field, isMapping } from '../../../files/field';
import { groupBy } from '../../../model/collections';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

export interface Nesting {
  /** The resource in the parent's template. */
  readonly at: Field;
  readonly child: Field;
}

/** By the parent's template. A resource whose template is not given, or cannot be told, is left out. */
export function nestingsOf(templates: readonly Field[]): Map<Field, Nesting[]> {
  const finder = new ChildFinder(templates);
  return new Map(
    templates.map((parent) => [
      parent,
      parent
        .get('Resources')
        .members()
        .filter(({ value }) => isMapping(value) && value.Type === NESTED_STACK)
        .flatMap((at) => finder.childOf(at, parent).map((child) => ({ at, child }))),
    ]),
  );
}

class ChildFinder {
  private readonly byFileName: ReadonlyMap<string, readonly Field[]>;
  private byHash?: ReadonlyMap<string, readonly Field[]>;
  private readonly used = new Set<Field>();

  public constructor(private readonly templates: readonly Field[]) {
    this.byFileName = groupBy(templates, ({ source }) => basename(source.name));
  }

  public childOf(at: Field, parent: Field): Field[] {
    const url = endOf(at.get('Properties').get('TemplateURL').value);
    const assetPath = at.get('Metadata').get('aws:asset:path').textIfAny();
    const child =
      (assetPath && this.atPath(assetPath, parent)) || (this.hashed(url, at, parent) ?? this.atPath(url, parent));
    if (!child || !takesParameters(child, at)) return [];
    this.used.add(child);
    return [child];
  }

  /** The file at that path from the parent, or else the one whose path ends most like it. */
  private atPath(path: string, parent: Field): Field | undefined {
    const steps = path.split('/').reverse();
    const named = (this.byFileName.get(steps[0]) ?? []).filter((template) => template !== parent);
    const likeness = ({ source }: Field): number => {
      if (resolve(source.name) === resolve(dirname(parent.source.name), path)) return Infinity;
      const own = resolve(source.name).split(sep).reverse();
      return own.findIndex((step, index) => step !== steps[index]);
    };
    const most = Math.max(...named.map(likeness));
    const best = named.filter((template) => likeness(template) === most);
    return best.length === 1 ? best[0] : undefined;
  }

  /** CDK uploads a template under the hash of its JSON. Stacks with equal templates still have a file each. */
  private hashed(url: string, at: Field, parent: Field): Field | undefined {
    const [, hash] = /([0-9a-f]{64})\.json$/.exec(url) ?? [];
    if (hash === undefined) return undefined;
    this.byHash ??= groupBy(this.templates, ({ value }) =>
      createHash('sha256').update(JSON.stringify(value)).digest('hex'),
    );
    const [constructId] = String(at.key).split('NestedStack');
    const rank = (template: Field): number =>
      4 * Number(dirname(template.source.name) === dirname(parent.source.name)) +
      2 * Number(!this.used.has(template)) +
      Number(basename(template.source.name).includes(constructId));
    return [...(this.byHash.get(hash) ?? [])].sort((a, b) => rank(b) - rank(a)).at(0);
  }
}

/** CloudFormation refuses a parameter that a template lacks, so such a file only happens to have the same name. */
function takesParameters(child: Field, at: Field): boolean {
  const { value } = at.get('Properties').get('Parameters');
  return (
    !isMapping(value) ||
    Object.keys(value).every((key) => key.startsWith('Fn::') || child.get('Parameters').hasAny(key))
  );
}

/** The text that a URL ends with, without its query. Its start is mostly a bucket's name, which is not known. */
function endOf(url: unknown): string {
  if (typeof url === 'string') return url.replace(/\?.*/s, '').replace(/^.*\}/s, '');
  if (!isMapping(url)) return '';
  const joined = url['Fn::Join'];
  return endOf(Array.isArray(joined) ? [joined[1]].flat().at(-1) : [url['Fn::Sub']].flat()[0]);
}
