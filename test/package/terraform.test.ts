// The guides, which samples.test.ts follows, install the companions beside the newest frameworks.
import { CDK, CDKTF, CDKTN, oldestPeers } from '../../scripts/packages/list';
import { testInstall } from './support/installs';

describe.each([CDKTF, CDKTN])('$name beside the oldest $framework', (pack) => {
  testInstall({ pack, backEnd: 'cdktf', peers: oldestPeers(pack), throughJsii: true });
});

describe("the main package's second entry point beside the newest CDKTF", () => {
  testInstall({ pack: CDK, entry: 'cluster-firewall/cdktf', backEnd: 'cdktf', peers: CDKTF.peers });
});
