import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MANIFEST, readJson, RELEASE } from '../../scripts/project';
import { sh } from './support/user';
import { emptyFolder } from '../support/scratch';

describe.each([
  { name: 'cluster-firewall', framework: 'aws-cdk-lib', keyword: 'aws-cdk' },
  { name: 'cluster-firewall-cdktf', framework: 'cdktf', keyword: 'cdktf' },
  { name: 'cluster-firewall-cdktn', framework: 'cdktn', keyword: 'cdktn' },
])('$name', ({ name, framework, keyword }) => {
  const folder = emptyFolder();
  sh(`tar -xf '${RELEASE}/${name}-${MANIFEST.version}.tgz' --strip-components=1`, folder);
  const [manifest, assembly] = ['package.json', '.jsii'].map((file) => readJson<any>(folder, file));
  const readme = readFileSync(join(folder, 'README.md'), 'utf8');

  test('has what Construct Hub asks for', () => {
    const identity = { name, version: MANIFEST.version, license: 'Apache-2.0' };
    expect(manifest).toMatchObject({ ...identity, jsii: {}, keywords: expect.arrayContaining([keyword]) });
    expect(assembly).toMatchObject({ ...identity, readme: { markdown: readme } });
    expect(Object.keys(assembly.dependencies)).toContain(framework);
    expect(readFileSync(join(folder, 'LICENSE'), 'utf8')).toContain('Apache License');
  });

  test('runs no script when installed, and holds its dependencies', () => {
    expect(manifest.scripts).toBeUndefined();
    expect(readdirSync(join(folder, 'node_modules'))).toEqual(
      expect.arrayContaining(Object.keys(manifest.dependencies)),
    );
  });

  test("has a README with its own framework's code, whose links lead to its own files", () => {
    const modules = [...readme.matchAll(/^import .* from '([^/']+)'/gm)].map(([, module]) => module);
    expect(new Set(modules)).toEqual(new Set([framework, name]));
    expect(readme).toContain(`\nnpm install ${name} ${framework}`);
    const links = [...readme.matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) => target);
    expect(links).toContain('docs/api.md');
    expect(links.filter((target) => !existsSync(join(folder, target)))).toEqual([]);
  });

  test('is rendered by jsii-docgen', () => {
    const page = readFileSync(join(RELEASE, name, 'API.md'), 'utf8');
    expect(page).toContain(`import { RancherNodesSecurityGroup } from '${name}'`);
    for (const type of Object.values<any>(assembly.types)) expect(page).toContain(`### ${type.name} <a`);
  });

  test.each([
    ['python', /[a-z]\/__init__\.py$/, 'class RancherNodesSecurityGroup('],
    ['java', /\/RancherNodesSecurityGroup\.java$/, 'public class RancherNodesSecurityGroup extends'],
    ['dotnet', /\/RancherNodesSecurityGroup\.cs$/, 'public class RancherNodesSecurityGroup :'],
    ['go', /\/RancherNodesSecurityGroup\.go$/, 'func NewRancherNodesSecurityGroup('],
  ])('has sources for %s', (language, pattern, declaration) => {
    const root = join(RELEASE, name, language);
    const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => pattern.test(file));
    expect(files.map((file) => readFileSync(join(root, file), 'utf8')).join()).toContain(declaration);
  });
});
