import { CDKTF } from '../scripts/packages/list';
import { manifestOf } from '../scripts/packages/manifest';

const GITHUB_SERVER_URL = 'https://git.example.org';

test('a package takes its address from the environment', () => {
  expect(manifestOf(CDKTF, { GITHUB_SERVER_URL, GITHUB_REPOSITORY: '3-Example/walls' })).toMatchObject({
    homepage: 'https://git.example.org/3-Example/walls',
    repository: { url: 'git+https://git.example.org/3-Example/walls.git' },
    jsii: {
      targets: {
        go: { moduleName: 'git.example.org/3-Example/walls' },
        java: { package: 'io.github._3_example.clusterfirewallcdktf', maven: { groupId: 'io.github.3-example' } },
      },
    },
  });
});

test('without one it has a reserved address', () => {
  expect(manifestOf(CDKTF, {})).toMatchObject({ homepage: 'https://example.com/cluster-firewall' });
});

test.each([
  { GITHUB_SERVER_URL },
  { GITHUB_REPOSITORY: 'example/walls' },
  { GITHUB_SERVER_URL, GITHUB_REPOSITORY: 'walls' },
])('half an address is refused: %j', (env) =>
  expect(() => manifestOf(CDKTF, env)).toThrow('Set them to https://HOST and OWNER/NAME, or set neither.'),
);
