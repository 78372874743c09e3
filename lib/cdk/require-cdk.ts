// The main entry point imports this first. A CDKTF app that picks the wrong entry point has no aws-cdk-lib, and Node's
// own error would tell its author to install that.
import { fail } from '../model/errors';

try {
  // `require.resolve` would fail in an app that has bundled aws-cdk-lib. The next imports load it in any case.
  require('aws-cdk-lib');
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code !== 'MODULE_NOT_FOUND' || !message.startsWith("Cannot find module 'aws-cdk-lib'")) throw error;
  fail(
    'no-framework',
    'cluster-firewall',
    'this entry point is for AWS CDK, and aws-cdk-lib is not installed. ' +
      "In a CDKTF app, import from 'cluster-firewall/cdktf'. " +
      'In a CDK Terrain app, use the package cluster-firewall-cdktn. ' +
      'In an AWS CDK app, run: npm install aws-cdk-lib constructs',
  );
}
