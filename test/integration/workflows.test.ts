import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { ROOT } from '../../scripts/project';
import { runTool } from './support/tools';
import { blocksOf } from '../support/manual';
import { emptyFolder, scratch } from '../support/scratch';

const FOLDER = join(ROOT, '.github/workflows');
const [CI, NEWEST, RELEASE] = ['ci', 'newest', 'release'].map((name) => join(FOLDER, `${name}.yml`));

test('actionlint, with shellcheck, finds nothing in the workflows', async () => {
  const workflows = readdirSync(FOLDER).map((name) => join(FOLDER, name));
  expect(await runTool('actionlint', workflows, { cwd: ROOT })).toBe('');
});

test("actionlint finds nothing in the manual's workflow", async () => {
  const file = join(scratch, 'manual.yml');
  writeFileSync(file, blocksOf('docs/check-report.md').find(({ language }) => language === 'yml')!.code);
  expect(await runTool('actionlint', [file])).toBe('');
});

test('the newest frameworks are tried on a schedule, and by nothing that a merge or a release waits for', () => {
  const { on, jobs } = load(readFileSync(NEWEST, 'utf8')) as any;
  expect(Object.keys(on)).toEqual(['schedule', 'workflow_dispatch']);
  expect(jobs.newest.steps.at(-1).run).toContain('npm run test:newest');
  for (const file of [CI, RELEASE, join(ROOT, '.ci/run')]) {
    expect(readFileSync(file, 'utf8')).not.toMatch(/test:newest|NEWEST_FRAMEWORKS/);
  }
});

test('actionlint finds a fault in a script', async () => {
  const faulty = join(scratch, 'faulty.yml');
  writeFileSync(faulty, readFileSync(CI, 'utf8').replace('run: .ci/run', 'run: rm $HOME'));
  await expect(runTool('actionlint', [faulty])).rejects.toThrow('SC2086');
});

describe('the publishing step, with a stand-in for npm,', () => {
  const { publish: job } = (load(readFileSync(RELEASE, 'utf8')) as any).jobs;
  const NAMES = ['cluster-firewall', 'cluster-firewall-cdktf', 'cluster-firewall-cdktn'];
  const STAND_IN = `npm() {
    case "$1" in
      config) echo https://registry.example/ ;;
      view) [[ "$2" == "$PUBLISHED" ]] && echo "\${2#*@}" ;;
      *) echo "npm $*" ;;
    esac
  }`;

  function publish(version: string, env = {}) {
    const home = emptyFolder();
    mkdirSync(join(home, 'release'));
    for (const file of ['.npmrc', ...NAMES.map((name) => `release/${name}-${version}.tgz`)])
      writeFileSync(join(home, file), '');
    const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', `${STAND_IN}\n${job.steps.at(-1).run}`], {
      cwd: home,
      env: { PATH: '/usr/bin:/bin', HOME: home, GITHUB_REF_NAME: `v${version}`, NPM_TOKEN: 'secret', ...env },
      encoding: 'utf8',
    });
    return {
      status,
      stdout,
      calls: stdout.match(/^npm .*/gm) ?? [],
      npmrc: readFileSync(join(home, '.npmrc'), 'utf8'),
    };
  }

  test.each([
    ['1.2.3', 'latest'],
    ['2.0.0-rc.1', 'next'],
  ])('publishes each tarball of %s as %s, with provenance', (version, tag) => {
    expect(job).toMatchObject({ needs: 'ci', permissions: { 'id-token': 'write' } });
    expect(publish(version)).toMatchObject({
      status: 0,
      calls: NAMES.map(
        (name) => `npm publish ./release/${name}-${version}.tgz --provenance --access public --tag ${tag}`,
      ),
      npmrc: '//registry.example/:_authToken=${NPM_TOKEN}\n',
    });
  });

  test('skips what is published', () => {
    const { calls } = publish('1.2.3', { PUBLISHED: 'cluster-firewall@1.2.3' });
    expect(calls).toEqual([expect.stringContaining('cdktf'), expect.stringContaining('cdktn')]);
  });

  test('needs no token', () => {
    expect(publish('1.2.3', { NPM_TOKEN: '' })).toMatchObject({ status: 0, calls: { length: 3 }, npmrc: '' });
  });

  test('refuses a tag of another version', () => {
    const result = publish('1.2.3', { GITHUB_REF_NAME: 'v1.2.4' });
    expect(result).toMatchObject({ status: 1, calls: [], stdout: expect.stringContaining('The tag v1.2.4 is not') });
  });
});
