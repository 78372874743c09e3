// Compiles each entry point with jsii, so that the API is never one that other languages cannot have.
// jsii knows no optional peers, so each framework gets an assembly of its own, staged under build/.
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MANIFEST, ROOT, run } from './project';

interface Assembly {
  readonly name: string;
  readonly entry: string;
  /** Under `lib/`: what belongs to the other framework. */
  readonly without: readonly string[];
  readonly peers: Record<string, string>;
  /** What the peers need beside them in `node_modules`. */
  readonly scopes: readonly string[];
}

const { dependencies, devDependencies, peerDependencies } = MANIFEST;

const ONLY_FOR_THE_COMMAND = ['audit', 'cli', 'render'];

const ASSEMBLIES: Assembly[] = [
  { name: MANIFEST.name, entry: 'index', without: ['cdktf'], peers: peerDependencies, scopes: ['@aws-cdk'] },
  {
    name: `${MANIFEST.name}-cdktf`,
    entry: 'cdktf/index',
    without: ['cdk', 'index.ts'],
    peers: {
      constructs: peerDependencies.constructs,
      cdktf: `^${devDependencies.cdktf}`,
      '@cdktf/provider-aws': `^${devDependencies['@cdktf/provider-aws']}`,
    },
    scopes: [],
  },
];

function stage({ name, entry, without, peers, scopes }: Assembly): string {
  const folder = join(ROOT, 'build', name);
  rmSync(folder, { recursive: true, force: true });
  const excluded = [...without, ...ONLY_FOR_THE_COMMAND].map((each) => join(ROOT, 'lib', each));
  cpSync(join(ROOT, 'lib'), join(folder, 'lib'), { recursive: true, filter: (path) => !excluded.includes(path) });
  for (const file of ['README.md', 'LICENSE']) cpSync(join(ROOT, file), join(folder, file));

  for (const module of [...Object.keys(peers), ...Object.keys(dependencies), ...scopes, '@types/node']) {
    const link = join(folder, 'node_modules', module);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', module), link, 'junction');
  }

  const { version, description, license, keywords } = MANIFEST;
  const manifest = {
    name,
    version,
    description,
    license,
    keywords,
    dependencies,
    // jsii insists on both. The address is a reserved example.
    author: { name: `The ${MANIFEST.name} authors`, organization: true },
    repository: { type: 'git', url: `https://example.com/${MANIFEST.name}.git` },
    main: `dist/${entry}.js`,
    types: `dist/${entry}.d.ts`,
    bundledDependencies: Object.keys(dependencies),
    peerDependencies: peers,
    devDependencies: Object.fromEntries(Object.keys(peers).map((peer) => [peer, devDependencies[peer]])),
    jsii: { outdir: 'targets', targets: {}, tsc: { rootDir: 'lib', outDir: 'dist', types: ['node'] } },
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, undefined, 2));
  return folder;
}

const [nodeMajor] = process.versions.node.split('.');
for (const assembly of ASSEMBLIES) {
  run(
    process.execPath,
    [
      join(ROOT, 'node_modules/jsii/bin/jsii'),
      '--fail-on-warnings',
      '--silence-warnings=metadata/missing-dev-dependency',
    ],
    { cwd: stage(assembly), env: { ...process.env, JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION: nodeMajor } },
  );
  console.log(`jsii compiled build/${assembly.name}/.jsii`);
}
