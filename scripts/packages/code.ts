import { appendFileSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Assembly, isClassType } from '@jsii/spec';
import { bundle } from '../bundle';
import { ROOT } from '../project';
import { CDK, type Package, stageOf } from './list';

/** Puts bundled code in the place of the many files that jsii wrote. The main package takes the root's build. */
export function replaceCode(pack: Package, assembly: Assembly): void {
  const dist = join(stageOf(pack), 'dist');
  if (pack === CDK) {
    rmSync(dist, { recursive: true });
    cpSync(join(ROOT, 'dist'), dist, { recursive: true });
  } else {
    const files = readdirSync(dist, { recursive: true, encoding: 'utf8' });
    for (const file of files.filter((name) => /\.(js|tsbuildinfo)$/.test(name))) rmSync(join(dist, file));
    bundle(stageOf(pack), [pack.entry]);
  }
  appendFileSync(join(dist, `${pack.entry}.js`), typeTags(assembly));
}

/** jsii's own code has these. Its runtime reads them to tell another language the class of an object. */
function typeTags({ types = {}, version }: Assembly): string {
  return Object.values(types)
    .filter(isClassType)
    .map(({ name, fqn }) => `module.exports.${name}[Symbol.for("jsii.rtti")] = ${JSON.stringify({ fqn, version })};\n`)
    .join('');
}
