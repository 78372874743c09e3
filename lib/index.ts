export * from './core';
export * from './cdk/acm';
export * from './cdk/hosts';
export * from './cdk/openshift';
export * from './cdk/rancher';
export * from './cdk/rancher-nodes';
export * from './cdk/vpc-props';
