// The folder that "render terraform" or "render cloudformation" wrote. It needs no test runner.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineScalarTag, load, YAML11_SCHEMA } from 'js-yaml';
import { readModule } from './read-hcl';

export const TARGETS = ['terraform', 'cloudformation'] as const;
export type Target = (typeof TARGETS)[number];

/** CloudFormation reads YAML 1.1, in which `on` and `012` are not text. */
const SCHEMA = YAML11_SCHEMA.withTags(
  defineScalarTag('!Ref', { identify: () => false, resolve: (Ref) => ({ Ref }) }),
  defineScalarTag('!GetAtt', { identify: () => false, resolve: (text) => ({ 'Fn::GetAtt': text.split('.') }) }),
);

/** Each file's text, by its name. */
export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

export function moduleIn(folder: string, valueOf = (variable: string) => `\${var.${variable}}`) {
  const files = Object.entries(filesIn(folder)).filter(([name]) => name.endsWith('.tf'));
  return readModule(files.map(([, text]) => text).join('\n'), valueOf);
}

export function templateIn(folder: string): any {
  return load(readFileSync(join(folder, 'template.yaml'), 'utf8'), { schema: SCHEMA });
}
