import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REFERENCE, type Resource } from './apps/job';

export interface Framework {
  readonly name: string;
  /** Of its two apps' file names. */
  readonly prefix: string;
  /** What an app wrote, in an order in which a program could make it. */
  readonly resourcesIn: (outdir: string) => Resource[];
}

type Fields = Record<string, unknown>;

interface Template {
  readonly Resources: Record<string, { Type: string; Properties: Fields; DependsOn?: string[] }>;
}

interface Configuration {
  readonly resource: Record<string, Record<string, Fields>>;
}

export const FRAMEWORKS: Framework[] = [
  {
    name: 'CDK',
    prefix: 'cdk',
    resourcesIn(outdir) {
      const { Resources } = readJson<Template>(join(outdir, 'Bench.template.json'), (value) => {
        const { Ref, 'Fn::GetAtt': attribute } = value as { Ref?: string; 'Fn::GetAtt'?: string[] };
        const target = Ref ?? attribute?.[0];
        return target === undefined ? value : REFERENCE + target;
      });
      return inOrder(
        Object.entries(Resources).map(([id, { Type, Properties, DependsOn }]) => ({
          type: Type.replace('AWS::EC2::', ''),
          id,
          props: renamed(Properties, (name) => name[0].toLowerCase() + name.slice(1)) as Fields,
          dependsOn: DependsOn,
        })),
      );
    },
  },
  {
    name: 'CDKTF',
    prefix: 'cdktf',
    resourcesIn(outdir) {
      const { resource } = readJson<Configuration>(join(outdir, 'stacks/Bench/cdk.tf.json'), (value) =>
        typeof value === 'string' ? value.replace(/^\$\{\w+\.(\w+)\.id\}$/, `${REFERENCE}$1`) : value,
      );
      const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
      return inOrder(
        Object.entries(resource).flatMap(([type, ofType]) =>
          Object.entries(ofType).map(([id, attributes]) => ({
            type: camelCase(type.replace('aws', '')),
            id,
            props: renamed(attributes, camelCase) as Fields,
          })),
        ),
      );
    },
  },
];

/** Leaves out nulls, and CDKTF's notes of where each construct is. */
function readJson<T>(file: string, revive: (value: unknown) => unknown): T {
  const text = readFileSync(file, 'utf8');
  return JSON.parse(text, (key, value) => (key === '//' || value === null ? undefined : revive(value))) as T;
}

function renamed(value: unknown, rename: (name: string) => string): unknown {
  if (Array.isArray(value)) return value.map((each) => renamed(each, rename));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [rename(name), renamed(each, rename)]));
}

function inOrder(resources: Resource[]): Resource[] {
  const rank = ({ type }: Resource): number =>
    /^(SecurityGroup|NetworkAcl)$/.test(type) ? 0 : type.endsWith('Association') ? 2 : 1;
  return resources.sort((a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id));
}
