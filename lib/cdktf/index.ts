export * from '../core';
export * from './acm';
export * from './hosts';
export * from './openshift';
export * from './rancher';
export * from './rancher-nodes';
export * from './vpc-props';
