// The guides, which samples.test.ts follows, install these two packages beside later versions.
import { CDK, CDKTF, CDKTN, oldestPeers } from '../../scripts/packages/list';
import { testInstall } from './support/installs';
import { peersOf, WHICH_VERSIONS } from './support/versions';

describe.each([CDKTF, CDKTN])('$name beside the oldest $framework', (pack) => {
  testInstall({ pack, backEnd: 'cdktf', peers: oldestPeers(pack), throughJsii: true });
});

describe(`the main package's second entry point beside the ${WHICH_VERSIONS} CDKTF`, () => {
  testInstall({ pack: CDK, entry: 'cluster-firewall/cdktf', backEnd: 'cdktf', peers: peersOf(CDKTF) });
});
