import { MANIFEST } from '../project';
import { CDK, oldestPeers, type Package, PACKAGES } from './list';

interface Home {
  readonly url: string;
  readonly javaGroup: string;
}

/** The package.json that is published. */
export function manifestOf(pack: Package, env: NodeJS.ProcessEnv = process.env): object {
  const { url, javaGroup } = homeOf(env);
  return {
    ...(pack === CDK ? MANIFEST : companionFields(pack)),
    files: [...MANIFEST.files, 'docs', '.jsii'],
    scripts: undefined,
    devDependencies: oldestPeers(pack),
    author: { name: `The ${MANIFEST.name} authors`, organization: true },
    homepage: url,
    repository: { type: 'git', url: `git+${url}.git` },
    stability: 'stable',
    jsii: {
      outdir: 'targets',
      targets: targetsOf(pack, { url, javaGroup }),
      tsc: { rootDir: 'lib', outDir: 'dist', types: ['node'] },
    },
  };
}

/** From the variables that GitHub Actions sets. jsii insists on an address, so without them it gets a reserved one. */
function homeOf({ GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository }: NodeJS.ProcessEnv): Home {
  if (!server && !repository) return { url: `https://example.com/${MANIFEST.name}`, javaGroup: 'com.example' };
  const [, owner] = /^([\w-]+)\/[\w.-]+$/.exec(repository ?? '') ?? [];
  if (!owner || !server?.startsWith('https://')) {
    throw new Error(
      `GITHUB_SERVER_URL is "${server ?? ''}" and GITHUB_REPOSITORY is "${repository ?? ''}". ` +
        'Set them to https://HOST and OWNER/NAME, or set neither.',
    );
  }
  return { url: `${server.replace(/\/$/, '')}/${repository}`, javaGroup: `io.github.${owner.toLowerCase()}` };
}

/** A companion has one entry point and no command. */
function companionFields({ name, framework, keywords, entry, peers }: Package): object {
  const { version, description, license, engines, dependencies } = MANIFEST;
  const frameworkKeywords = PACKAGES.flatMap((each) => each.keywords);
  const [main, types] = [`./dist/${entry}.js`, `./dist/${entry}.d.ts`];
  return {
    name,
    version,
    description: description.replace(/, for AWS CDK.*/, `, for ${framework}`),
    license,
    keywords: [...keywords, ...MANIFEST.keywords.filter((word) => !frameworkKeywords.includes(word))],
    engines,
    main,
    types,
    exports: { '.': { types, default: main }, './schema/*': './schema/*', './package.json': './package.json' },
    dependencies,
    bundleDependencies: Object.keys(dependencies),
    peerDependencies: peers,
  };
}

function targetsOf({ name }: Package, { url, javaGroup }: Home): object {
  const words = name.split('-');
  const pascal = words.map((word) => word[0].toUpperCase() + word.slice(1)).join('');
  // A GitHub name may have a hyphen or start with a digit, and a Java package may not.
  const javaPrefix = javaGroup.replaceAll('-', '_').replace(/\.(\d)/, '._$1');
  return {
    python: { distName: name, module: words.join('_') },
    java: { package: `${javaPrefix}.${words.join('')}`, maven: { groupId: javaGroup, artifactId: name } },
    dotnet: { namespace: pascal, packageId: pascal },
    go: { moduleName: url.replace('https://', ''), packageName: words.join('') },
  };
}
