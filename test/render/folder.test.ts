// What "render terraform" and "render cloudformation" do to the folder that they are given.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { command, fileOf, refusal } from '../support/command';
import { filesIn, TARGETS } from '../support/read-rendered';
import { render } from '../support/rendered';
import { emptyFolder } from '../support/scratch';

/** The module itself, whose functions can be replaced. */
const realFs: typeof fs = jest.requireActual('node:fs');
afterEach(() => jest.restoreAllMocks());

const firewall = (more: object = {}, others = {}) => ({
  formatVersion: 1,
  clusters: { prod: { platform: 'k3s', apiClients: '192.0.2.0/24', ingressClients: 'none', ...more }, ...others },
});
const WIDER = firewall({ apiClients: ['192.0.2.0/24', '198.51.100.0/24'] });
/** It changes every file but versions.tf. */
const OTHER = firewall({ apiClients: '$office' }, { lab: { platform: 'k3s' } });

/** Enough to tell a file that was written again with the same text. */
function stateOf(folder: string) {
  const stateOfFile = (path: string) => {
    const { ino, mtimeMs } = fs.lstatSync(path);
    return { ino, mtimeMs, text: fs.statSync(path).isFile() && fs.readFileSync(path, 'latin1') };
  };
  return Object.fromEntries(fs.readdirSync(folder).map((name) => [name, stateOfFile(join(folder, name))]));
}

describe.each(TARGETS)('render %s', (target) => {
  const main = target === 'terraform' ? 'main.tf' : 'template.yaml';
  const words = (content: unknown, folder: string) => [
    'render',
    target,
    '--firewall',
    fileOf(content),
    '--out',
    folder,
  ];

  test('makes the folder, and leaves nothing in it but its files', () => {
    const { folder, output } = render(target, firewall(), join(emptyFolder(), 'a', 'b'));
    const names = target === 'terraform' ? ['main.tf', 'outputs.tf', 'variables.tf', 'versions.tf'] : [main];
    expect(fs.readdirSync(folder)).toEqual(names);
    expect(output).toMatch(/^Wrote .*: 2 new security groups, 13 rules\.\n$/);
  });

  test("touches nothing the second time, and after a change neither the other files nor the user's", () => {
    const { folder } = render(target, firewall());
    for (const name of ['own.tf', `${main}.new`, `${main}.old`]) fs.writeFileSync(join(folder, name), '# Mine');
    const before = stateOf(folder);
    expect(render(target, firewall(), folder).output).toContain('is up to date');
    expect(stateOf(folder)).toEqual(before);

    expect(render(target, WIDER, folder).output).toContain(`Wrote ${join(folder, main)}: `);
    expect(stateOf(folder)).toEqual({ ...before, [main]: expect.anything() });
    expect(filesIn(folder)[main]).toContain('198.51.100.0/24');
  });

  test('only adds lines for a new range, or for a new first extra flow', () => {
    const flow = (destination: string) => ({ source: 'agent', destination, ports: 'tcp 5432', purpose: 'Database' });
    const linesOf = (more: object) =>
      filesIn(render(target, firewall({ allowAllOutbound: false, ...more })).folder)[main].split('\n');
    const old = linesOf({ extraFlows: [flow('10.8.0.0/24')] });
    const wider = linesOf({ ...WIDER.clusters.prod, extraFlows: [flow('10.7.0.0/24'), flow('10.8.0.0/24')] });
    expect(wider.reduce((found, line) => found + Number(line === old[found]), 0)).toBe(old.length);
    expect(wider.length).toBeGreaterThan(old.length);
  });

  test.each([
    ['a file of its own', (path: string) => fs.writeFileSync(path, '# Mine'), 'its first line does not start with'],
    ['an empty file', (path: string) => fs.writeFileSync(path, ''), 'its first line does not start with'],
    ['a folder', (path: string) => fs.mkdirSync(path), 'it is a folder or a link'],
    [
      'a link to rendered output',
      (path: string) => fs.symlinkSync(join(render(target, WIDER).folder, main), path),
      'it is a folder or a link',
    ],
  ])('writes nothing where the user has %s under one of its names', (_, make, why) => {
    const folder = emptyFolder();
    const path = join(folder, target === 'terraform' ? 'versions.tf' : main);
    make(path);
    const before = stateOf(folder);
    expect(refusal(words(firewall(), folder))).toContain(`${path}: it is not ours to replace: ${why}`);
    expect(stateOf(folder)).toEqual(before);
  });

  test('refuses a file as the folder', () => {
    const path = fileOf('Mine');
    expect(refusal(words(firewall(), path))).toMatch(/it cannot be written .* Give --out a folder/);
    expect(fs.readFileSync(path, 'utf8')).toBe('Mine');
  });

  test.each([
    ['bad YAML', 'clusters: [', 'bad-syntax'],
    ['a bad range', firewall({ apiClients: '192.0.2.0/33' }), 'bad-range'],
    ['a quota', firewall({ quotas: { rulesPerGroup: 2 } }), 'over-quota'],
    ['two equal names', firewall({ apiClients: ['$a.b', '$a_b'] }), 'duplicate-name'],
  ])('leaves the old output whole after %s, and makes no new folder', (_, content, id) => {
    const { folder } = render(target, firewall());
    const before = stateOf(folder);
    for (const out of [folder, join(folder, 'new')]) expect(refusal(words(content, out))).toContain(id);
    expect(stateOf(folder)).toEqual(before);
  });

  test.each(['mkdtempSync', 'writeFileSync', 'copyFileSync', 'renameSync'] as const)(
    'leaves the old output whole, whichever call of %s fails',
    (name) => {
      const { folder } = render(target, firewall());
      if (target === 'terraform') fs.rmSync(join(folder, 'variables.tf'));
      const [before, given, real] = [filesIn(folder), words(OTHER, folder), realFs[name] as any];
      let failures = 0;
      for (; ; failures++) {
        let calls = 0;
        const spy = jest.spyOn(realFs, name).mockImplementation((...args) => {
          if (calls++ === failures) throw new Error('ENOSPC: no space left on device');
          return real(...args);
        });
        const { status, messages } = command(given);
        spy.mockRestore();
        if (status === 0) break;
        expect(messages).toContain(`${folder}: it cannot be written (ENOSPC: no space left on device), and nothing`);
        expect(filesIn(folder)).toEqual(before);
      }
      const calls = { mkdtempSync: 1, writeFileSync: 3, copyFileSync: 2, renameSync: 3 };
      expect(failures).toBe(target === 'terraform' ? calls[name] : 1);
      expect(filesIn(folder)).toEqual(filesIn(render(target, OTHER).folder));
    },
  );

  describe('--check', () => {
    const checked = (content: unknown, folder: string) => {
      const before = stateOf(folder);
      const { status, output } = command(words(content, folder), '--check');
      expect(stateOf(folder)).toEqual(before);
      return `${status} ${output.replaceAll(folder, 'out').trim()}`;
    };
    const STALE = `1 Out of date: out/${main}. Run the same command without --check.`;

    test.each(['\n', '\r\n'])('tells current output from stale, with lines that end in %j', (lineEnd) => {
      const { folder } = render(target, firewall());
      for (const [name, text] of Object.entries(filesIn(folder)))
        fs.writeFileSync(join(folder, name), text.replaceAll('\n', lineEnd));
      expect(checked(firewall(), folder)).toMatch(/^0 out is up to date/);
      expect(checked(WIDER, folder)).toBe(STALE);
    });

    test('finds an edit by hand, and a file that is gone', () => {
      const { folder } = render(target, firewall());
      fs.writeFileSync(join(folder, main), filesIn(folder)[main].replace('192.0.2.0/24', '0.0.0.0/0'));
      expect(checked(firewall(), folder)).toBe(STALE);
      fs.rmSync(join(folder, main));
      expect(checked(firewall(), folder)).toBe(STALE);
    });

    test('makes no folder', () => {
      const parent = emptyFolder();
      expect(command(words(firewall(), join(parent, 'out')), '--check').status).toBe(1);
      expect(fs.readdirSync(parent)).toEqual([]);
    });
  });
});

test('if the old files cannot be put back either, it says where they are', () => {
  const { folder } = render('terraform', firewall());
  const [before, file, { renameSync }] = [filesIn(folder), fileOf(OTHER), realFs];
  jest
    .spyOn(realFs, 'renameSync')
    .mockImplementationOnce(renameSync)
    .mockImplementation(() => {
      throw new Error('EROFS');
    });
  const message = refusal('render terraform', ['--firewall', file, '--out', folder]);
  const [, drafts] = /only some of its files could be replaced \(EROFS\).* are in (\S+)\. /.exec(message)!;
  expect(filesIn(drafts)['main.tf.old']).toBe(before['main.tf']);
});
