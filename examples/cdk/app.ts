import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { AcmStack } from './acm';
import { OpenShiftStack } from './openshift';
import { RancherStack } from './rancher';
import { RancherAllInOneStack } from './rancher-all-in-one';

const app = new App();
new RancherStack(app, 'Rancher');
new RancherAllInOneStack(app, 'RancherAllInOne');
new OpenShiftStack(app, 'OpenShift');
new AcmStack(app, 'Acm');

Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
Validations.of(app).acknowledge({
  id: 'AwsSolutions-VPC3',
  reason: 'The rule warns of any network ACL, as hard to keep right. These are generated, replies included.',
});
app.synth();
