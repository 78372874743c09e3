import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { portPages } from '../scripts/port-pages/pages';
import { ROOT } from '../scripts/project';
import { textOf } from './support/manual';

const pages = portPages();

test('docs/ports is what `npm run docs` writes', () => {
  const folder = join(ROOT, 'docs/ports');
  expect(new Map(readdirSync(folder).map((name) => [name, textOf(`docs/ports/${name}`)]))).toEqual(pages);
});

test("a row has its ends, ports, condition, source and erratum, and the diagram has the default options' flows", () => {
  const [current] = pages.get('openshift.md')!.split('## OpenShift 3.11');
  const [, source, erratum] =
    /^\| master, worker → master, worker \| protocol 50 \| `ipsec` \|.*\| (S\d+), (E\d+) \|$/m.exec(current)!;
  expect(current).toMatch(new RegExp(`^- ${source}: \\[OpenShift 4\\.22 network connectivity.*\\]\\(https://`, 'm'));
  expect(current).toMatch(new RegExp(`^- ${erratum}: .*IPsec is off by default\\. \\[Evidence\\]\\(https://`, 'm'));

  const [, diagram] = current.split('```');
  const idOf = (label: string) => new RegExp(`(\\w+)\\(?\\["${label}"\\]`).exec(diagram)![1];
  expect(diagram).toContain(`${idOf('apiLoadBalancer')} -->|"tcp 6443<br>tcp 22623"| ${idOf('master')}\n`);
  expect(diagram).not.toContain('protocol 50');
});
