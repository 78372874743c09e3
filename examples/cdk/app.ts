import { App } from 'aws-cdk-lib';
import { AcmStack } from './acm';
import { OpenShiftStack } from './openshift';
import { RancherStack } from './rancher';
import { RancherAllInOneStack } from './rancher-all-in-one';

const app = new App();
new RancherStack(app, 'Rancher');
new RancherAllInOneStack(app, 'RancherAllInOne');
new OpenShiftStack(app, 'OpenShift');
new AcmStack(app, 'Acm');
app.synth();
