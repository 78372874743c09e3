import { cdk } from './cdk';
import { cdktf } from './cdktf';

/** Importing these takes about a second in each test file. A file that needs neither uses `core` alone. */
export const FRAMEWORKS = [cdk, cdktf];
