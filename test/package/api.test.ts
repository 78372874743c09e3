import { apiPage } from '../../scripts/api-page';
import { type Api, apiFile, apiOf, requireCompatible } from '../../scripts/baseline';
import { assemblyOf } from '../../scripts/packages/compile';
import { CDK, CDKTF, PACKAGES } from '../../scripts/packages/list';
import { readJson } from '../../scripts/project';
import { textOf } from '../support/manual';

describe.each(PACKAGES)('$name', (pack) => {
  const released = readJson<Api>(apiFile(pack));
  const types: any[] = Object.values(assemblyOf(pack).types!);
  const namesOf = (members: (type: any) => any[], isWanted: (member: any) => boolean) =>
    types.flatMap((type) =>
      members(type)
        .filter(isWanted)
        .map(({ name }) => `${type.name}.${name}`),
    );

  test('breaks no program that was written against a release', async () => {
    await expect(requireCompatible(pack, released)).resolves.toBeUndefined();
  });

  test('has nothing that `npm run record` has yet to add', () => {
    expect(apiOf(pack)).toEqual(released);
  });

  test('documents each type and member, and gives the default of each optional prop', () => {
    const all = (type: any) =>
      [type, type.initializer, type.properties, type.methods, type.members].flat().filter(Boolean);
    expect(namesOf(all, () => true)).toContain('Rke2RulesProps.cni');
    expect(namesOf(all, ({ docs }) => !docs?.summary)).toEqual([]);
    expect(namesOf(all, ({ optional, docs }) => optional && !docs?.default)).toEqual([]);
  });
});

test('jsii-diff finds a class that is gone, a method that is gone and a prop of another type', async () => {
  const released: any = readJson(apiFile(CDKTF));
  const type = (name: string) => released[`${CDKTF.name}.${name}`];
  released[`${CDKTF.name}.Gone`] = { ...type('MatrixFile'), fqn: `${CDKTF.name}.Gone`, name: 'Gone' };
  type('Ports').methods.push({ name: 'sctp', static: true });
  type('Quotas').properties.find(({ name }: any) => name === 'rulesPerGroup').type = { primitive: 'string' };

  const report = await requireCompatible(CDKTF, released).catch(String);
  for (const fault of [/Gone: has been removed/, /Ports\.sctp: has been removed/, /Quotas.*rulesPerGroup/]) {
    expect(report).toMatch(fault);
  }
});

test('docs/api.md is what `npm run docs` writes', () => {
  expect(textOf('docs/api.md')).toBe(apiPage(assemblyOf(CDK), assemblyOf(CDKTF)));
});
