import { loadYaml } from '../../files/yaml';

/** A call such as `!Ref VpcId`. */
export class Intrinsic {
  public constructor(
    public readonly name: 'Ref' | 'GetAtt',
    public readonly argument: string,
  ) {}
}

/** A mapping's lines. Members that are not set are left out. */
export function yamlLines(mapping: object): string[] {
  const yaml = loadYaml();
  const intrinsic = yaml.defineScalarTag('!', {
    matchByTagPrefix: true,
    resolve: () => yaml.NOT_RESOLVED,
    identify: (value) => value instanceof Intrinsic,
    represent: ({ argument }: Intrinsic) => argument,
    representTagName: ({ name }: Intrinsic) => `!${name}`,
  });
  const schema = yaml.DUMP_SCHEMA.withTags(intrinsic);
  return yaml.dump(mapping, { schema, lineWidth: -1, noRefs: true }).split('\n').slice(0, -1);
}

export function yamlSection(name: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${name}:`, ...lines.map((line) => line && `  ${line}`)] : [];
}
