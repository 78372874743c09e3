import { App } from 'cdktf';
import { AcmStack } from './acm';
import { OpenShiftStack } from './openshift';
import { RancherStack } from './rancher';
import { RancherAllInOneStack } from './rancher-all-in-one';

const app = new App();
new RancherStack(app, 'rancher');
new RancherAllInOneStack(app, 'rancher-all-in-one');
new OpenShiftStack(app, 'openshift');
new AcmStack(app, 'acm');
app.synth();
