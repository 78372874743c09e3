import { cdk } from './cdk';
import { cdktf } from './cdktf';

export const FRAMEWORKS = [cdk, cdktf];
