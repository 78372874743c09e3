import type { ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { SUBMARINER, type SubmarinerOptions } from '../catalog/platforms/submariner';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `SubmarinerRules`. `version` is Submariner's own, not ACM's. */
export interface SubmarinerRulesProps extends SubmarinerOptions, VpcOptions {}

/**
 * Submariner in one cluster: the tunnels to other clusters, and the traffic between the nodes and the gateways. The
 * cluster's own traffic needs a separate construct, such as `OpenShiftClusterRules`.
 */
export class SubmarinerRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'SubmarinerRules', props: SubmarinerRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, SUBMARINER, props);
  }

  /** The security group of the gateway nodes. */
  public get gateway(): ISecurityGroup {
    return this._groupOf('gateway');
  }

  /** The security group of the other nodes. */
  public get worker(): ISecurityGroup {
    return this._groupOf('worker');
  }
}
