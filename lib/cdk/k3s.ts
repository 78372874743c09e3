import type { ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { K3S, type K3sOptions } from '../catalog/platforms/k3s';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `K3sRules`. */
export interface K3sRulesProps extends K3sOptions, VpcOptions {}

/** A K3s cluster, with one security group for each role. */
export class K3sRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'K3sRules', props: K3sRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, K3S, props);
  }

  /** The security group of the servers. */
  public get server(): ISecurityGroup {
    return this._groupOf('server');
  }

  /** The security group of the agents. */
  public get agent(): ISecurityGroup {
    return this._groupOf('agent');
  }
}
