// test/package/samples.test.ts runs the manual's code.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Hosts, K3sRules } from 'cluster-firewall';
import { ERROR_IDS } from '../lib/model/errors';
import { describeTraffic } from '../lib/model/traffic';
import { WARNING_IDS } from '../lib/model/warnings';
import { ROOT } from '../scripts/project';
import { blocksOf, nodesOf, PAGES, textOf } from './support/manual';

const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = nodesOf(page, 'link').map(({ destination }) => destination);
  const broken = targets.filter((target) => {
    if (target.startsWith('https://')) return false;
    const [path, anchor] = target.split('#');
    const file = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const targets = nodesOf('README.md', 'link').map(({ destination }) => destination);
  expect(PAGES.filter((page) => /^docs\/[^/]+$/.test(page) && !targets.includes(page))).toEqual([]);
});

test('each warning and each error has a row', () => {
  const rows = [...textOf('docs/warnings.md').matchAll(/^\| `([\w-]+)` \|/gm)].map(([, id]) => id);
  const ids = [...WARNING_IDS, ...ERROR_IDS].map((id) => id.replace('cluster-firewall:', ''));
  expect(rows.sort()).toEqual(ids.sort());
});

test("the README's picture has the flows of the construct above it", () => {
  const { code } = blocksOf('README.md').find(({ language }) => language === 'mermaid')!;
  const arrows = [...code.matchAll(/^ *(\w+)\S* -->\|(.*)\| (\w+)/gm)].map((match) => match.slice(1));
  const amongNodes = ['nodes', /Among all nodes: (.*)\]/.exec(code)![1], 'nodes'];
  const partiesOf = (box: string) => (box === 'nodes' ? ['server', 'agent'] : [box]);
  const drawn = [...arrows, amongNodes].flatMap(([from, ports, to]) =>
    partiesOf(from).flatMap((source) =>
      partiesOf(to).flatMap((end) => ports.split(', ').map((each) => `${source} ${end} ${each}`)),
    ),
  );
  const { flows } = new K3sRules(new Stack(new App()), 'K3s', {
    embeddedEtcd: true,
    apiClients: Hosts.cidrs('192.0.2.0/24'),
    ingressClients: Hosts.cidrs('10.0.0.0/8'),
  });
  expect(drawn.sort()).toEqual(
    flows.map((flow) => `${flow.source} ${flow.destination} ${describeTraffic(flow)}`).sort(),
  );
});
