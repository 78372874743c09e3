import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { bundleCommand } from '../../scripts/bundle';
import { MANIFEST, readJson, ROOT } from '../../scripts/project';
import { dump, group, PLACED, QUERIES, tcp, template } from '../support/by-hand';
import { command, fileOf } from '../support/command';
import { emptyFolder } from '../support/scratch';

const EXAMPLE = 'examples/files/k3s-by-hand.yaml';
const FLAGS = '--platform k3s --role server=Servers,Nodes --role agent=Nodes';

test('the text has the worst first, and ends with the construct call', () => {
  const { output, status } = command('check', [EXAMPLE], FLAGS);
  expect(status).toBe(1);
  expect(output).toMatch(
    /Open to the world.*tcp 22 from 0.0.0.0\/0.*Required, but blocked.*udp 8472.*VXLAN pod network.*https:.*Allowed, and no flow.*tcp 8472/s,
  );
  expect(output).toMatch(
    /\nnew K3sRules\(stack, 'Cluster', \{\n.*\n {2}apiClients: Hosts.cidrs\('192.0.2.0\/24'\),\n\}\);\n$/,
  );
});

test("a file's text cannot steer the terminal or leave a string of the call", () => {
  const name = "a'); evil(); ('\u001b[2J";
  const file = fileOf(
    template([
      QUERIES,
      { ...tcp(8008, undefined), SourceSecurityGroupId: name },
      { ...tcp(1, '192.0.2.0/24'), Description: name },
    ]),
  );
  const { output } = command('check', [file], PLACED);
  expect(output).not.toContain('\u001b');
  expect(output).toContain("say so: --role 'admins=a'\\''); evil(); ('\\'' [2J'\n");
  const named = fileOf(template([QUERIES, tcp(8008, name)], { [name]: group() }));
  expect(command('check', [named], PLACED).output).toContain(
    "admins: Hosts.peerGroup('<the ID of a\\'); evil(); (\\' [2J>'),",
  );
});

test("JSON has each finding's rule, flow and place", () => {
  const { findings } = JSON.parse(command('check --format json', [EXAMPLE], FLAGS).output);
  const flow = { source: 'server', purpose: 'VXLAN pod network', citation: expect.stringContaining('https://') };
  expect(findings).toMatchObject([
    { group: 'Servers', openToWorld: true, rule: 'Servers', flow: null, location: { file: EXAMPLE, line: 18 } },
    { group: 'Nodes', openToWorld: false, rule: null, flow, rulesToAdd: [{ group: 'Nodes', peer: 'Nodes' }] },
    { group: 'Nodes', openToWorld: false, rule: 'PodNetwork', flow: null, location: { line: 32 }, rulesToAdd: [] },
  ]);
});

describe('SARIF', () => {
  // The standard's schema is of a draft that differs from Ajv's only in how a schema names itself.
  const schema = {
    ...readJson<object>(ROOT, 'node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'),
    id: undefined,
    $schema: undefined,
  };
  const isValid = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
    JSON.parse(JSON.stringify(schema)),
  );
  const sarifOf = (...parts: (string | string[])[]) => JSON.parse(command('check --format sarif', ...parts).output);
  const placesOf = (log: any) => log.runs[0].results.map(({ locations }) => locations[0].physicalLocation);

  test("fits the standard's schema, with or without results", () => {
    const logs = [sarifOf([EXAMPLE], FLAGS), sarifOf([fileOf(template())], PLACED)];
    expect(logs.map((log) => isValid(log))).toEqual([true, true]);
    expect(isValid({ ...logs[0], runs: [{ ...logs[0].runs[0], results: [{ level: 'bad' }] }] })).toBe(false);
    const [{ results, tool }] = logs[0].runs;
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(results.map(({ ruleId }) => ruleId)));
  });

  test('points at the line of the rule, or of the group that lacks one', () => {
    const lines = readFileSync(join(ROOT, EXAMPLE), 'utf8').split('\n');
    const places = placesOf(sarifOf([EXAMPLE], FLAGS));
    expect(new Set(places.map(({ artifactLocation }) => artifactLocation.uri))).toEqual(new Set([EXAMPLE]));
    expect([...new Set(places.map(({ region }) => lines[region.startLine - 1].trim()))]).toEqual([
      expect.stringContaining('FromPort: 22'),
      'Nodes:',
      'PodNetwork:',
    ]);
  });

  test('has a fingerprint for each finding, which stays when lines move and other findings go', () => {
    const rules = [tcp(1, '0.0.0.0/0'), tcp(2, '0.0.0.0/0'), tcp(2, '192.0.2.0/24')];
    const file = fileOf('');
    const fingerprintsOf = (text: string): string[] => {
      writeFileSync(file, text);
      return sarifOf([file], PLACED).runs[0].results.map((each) => each.partialFingerprints.primaryLocationLineHash);
    };
    const onOneLine = fingerprintsOf(JSON.stringify(template(rules)));
    expect(new Set(onOneLine).size).toBe(4);
    expect(fingerprintsOf(JSON.stringify(template(rules.slice(1)), undefined, 2))).toEqual(onOneLine.slice(1));
  });

  test('points at the line in JSON too, and encodes the path', () => {
    const file = fileOf(dump([{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }]), 'my dump#1.json');
    const [{ artifactLocation, region }] = placesOf(sarifOf([file], PLACED));
    expect(artifactLocation.uri).toMatch(/^file:\/\/.*\/my%20dump%231\.json$/);
    expect(
      readFileSync(file, 'utf8')
        .split('\n')
        .slice(region.startLine - 1, region.startLine + 1)
        .join(''),
    ).toMatch(/\{\s+"CidrIp"/);
  });
});

test('as a process, it reads standard input, exits with 0, 1 or 2, and prints no stack trace', () => {
  const folder = emptyFolder();
  for (const name of ['lib', 'node_modules', 'package.json']) symlinkSync(join(ROOT, name), join(folder, name));
  bundleCommand(folder);
  const run = (input: string, ...args: string[]) =>
    spawnSync(process.execPath, ['dist/cli/main.js', ...args], { cwd: folder, input, encoding: 'utf8' });
  const results = [JSON.stringify(dump()), JSON.stringify(dump([])), '{'].map((input) =>
    run(input, 'check', '-', ...PLACED),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 1, 2]);
  expect(results[0].stdout).toContain('No findings.');
  expect(results[2].stderr).toMatch(/^cluster-firewall: standard input: line 1[^\n]*\n$/);
  expect(run('', '--version').stdout).toBe(`${MANIFEST.version}\n`);
  expect(run('', 'ports', 'k3s')).toMatchObject({ status: 0, stdout: expect.stringContaining('6443') });
});
