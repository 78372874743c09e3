import type * as Yaml from 'js-yaml';
import { loadYaml } from '../../files/yaml';

/** A call such as `!Ref VpcId`. */
export class Intrinsic {
  public constructor(
    public readonly name: 'Ref' | 'GetAtt',
    public readonly argument: string,
  ) {}
}

let schema: Yaml.Schema | undefined;

/** A mapping's lines. Members that are not set are left out. */
export function yamlLines(mapping: object): string[] {
  schema ??= schemaWithIntrinsics();
  return loadYaml().dump(mapping, { schema, lineWidth: -1, noRefs: true }).split('\n').slice(0, -1);
}

function schemaWithIntrinsics(): Yaml.Schema {
  const yaml = loadYaml();
  const intrinsic = yaml.defineScalarTag('!', {
    matchByTagPrefix: true,
    resolve: () => yaml.NOT_RESOLVED,
    identify: (value) => value instanceof Intrinsic,
    represent: ({ argument }: Intrinsic) => argument,
    representTagName: ({ name }: Intrinsic) => `!${name}`,
  });
  return yaml.DUMP_SCHEMA.withTags(intrinsic);
}

export function yamlSection(name: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${name}:`, ...lines.map((line) => line && `  ${line}`)] : [];
}
