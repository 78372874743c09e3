import { ACM } from './acm';
import { OPENSHIFT } from './openshift';
import { RANCHER, RANCHER_NODES } from './rancher';

/** The property tests and the real-packet tests run on each of these. */
export const VENDOR_TABLES = { RANCHER_NODES, RANCHER, OPENSHIFT, ACM };
