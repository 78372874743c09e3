import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import type { MatrixOptions } from '../catalog/user-matrix';
import type { SecurityGroup } from './framework';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `MatrixRules`. */
export interface MatrixRulesProps extends MatrixOptions, VpcOptions {}

/** Security groups and network ACLs for a port table of your own, built in the same way as for the vendors' tables. */
export class MatrixRules extends PlatformRules {
  /** Validates the matrix and creates its roles' security groups. Their rules are added at synthesis. */
  public constructor(scope: Construct, id: string, props: MatrixRulesProps) {
    super(checkedScope(new.target, scope, id, arguments), id, 'matrix prop', props);
  }

  /** The security group of one of the matrix's roles. */
  public securityGroup(role: string): SecurityGroup {
    return this._groupOf(role);
  }
}
