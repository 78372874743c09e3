// Each framework's examples as one app, like examples/*/app.ts.
import { App } from 'aws-cdk-lib';
import { AcmHubStack } from '../../examples/cdk/acm-hub';
import { AcmSpokeStack } from '../../examples/cdk/acm-spoke';
import { OpenShiftStack } from '../../examples/cdk/openshift';
import { RancherStack } from '../../examples/cdk/rancher';
import { RancherAllInOneStack } from '../../examples/cdk/rancher-all-in-one';
import { AcmHubStack as TfHub } from '../../examples/cdktf/acm-hub';
import { AcmSpokeStack as TfSpoke } from '../../examples/cdktf/acm-spoke';
import { OpenShiftStack as TfOpenShift } from '../../examples/cdktf/openshift';
import { RancherStack as TfRancher } from '../../examples/cdktf/rancher';
import { RancherAllInOneStack as TfAllInOne } from '../../examples/cdktf/rancher-all-in-one';
import { SPOKE_RANGES } from '../../examples/fleet';
import { synthCdk } from './cdk';
import { newApp, readCdktf } from './cdktf';

function stacksOf(app: any, examples: any[], Spoke: any) {
  return [
    ...examples.map((Example) => new Example(app, Example.name)),
    ...Object.entries(SPOKE_RANGES).map(([name, range]) => new Spoke(app, name, range)),
  ];
}

export const EXAMPLE_APPS = [
  {
    name: 'CDK',
    synthAll: () =>
      stacksOf(
        new App({ treeMetadata: false }),
        [RancherStack, RancherAllInOneStack, OpenShiftStack, AcmHubStack],
        AcmSpokeStack,
      ).map(synthCdk),
  },
  {
    name: 'CDKTF',
    synthAll() {
      const app = newApp();
      const stacks = stacksOf(app, [TfRancher, TfAllInOne, TfOpenShift, TfHub], TfSpoke);
      app.synth();
      return stacks.map(readCdktf);
    },
  },
];
