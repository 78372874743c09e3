import { join } from 'node:path';
import { CDK, oldestPeers, tarballOf } from '../../scripts/packages/list';
import { ROOT } from '../../scripts/project';
import { filesIn } from '../support/read-rendered';
import { frameworksIn, testInstall } from './support/installs';
import { projectWith, sh } from './support/user';
import { peersOf, WHICH_VERSIONS } from './support/versions';

describe('beside the oldest aws-cdk-lib', () => {
  testInstall({ pack: CDK, backEnd: 'cdk', peers: oldestPeers(CDK), throughJsii: true });
});

describe(`beside the ${WHICH_VERSIONS} aws-cdk-lib`, () => {
  testInstall({ pack: CDK, backEnd: 'cdk', peers: peersOf(CDK) });
});

test('beside no framework, the command runs and renders, and the schema is there', () => {
  const project = projectWith(tarballOf(CDK));
  expect(frameworksIn(project)).toEqual([]);
  expect(sh(`npx cluster-firewall ports '${ROOT}/examples/files/queue.yaml'`, project)).toMatch(/tcp 9092 +Messages/);
  for (const [target, folder] of [
    ['terraform', 'terraform/firewall'],
    ['cloudformation', 'cloudformation'],
  ]) {
    sh(
      `npx cluster-firewall render ${target} --firewall '${ROOT}/examples/${target}/firewall.yaml' --out ${target}`,
      project,
    );
    expect(filesIn(join(ROOT, 'examples', folder))).toMatchObject(filesIn(join(project, target)));
    expect(Object.keys(filesIn(join(project, target)))).not.toEqual([]);
  }
  expect(sh(`node -p "require('cluster-firewall/schema/matrix-1.schema.json').type"`, project)).toBe('object\n');
});
