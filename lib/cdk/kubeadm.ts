import type { ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { KUBEADM, type KubeadmOptions } from '../catalog/platforms/kubeadm';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `KubeadmRules`. */
export interface KubeadmRulesProps extends KubeadmOptions, VpcOptions {}

/** A Kubernetes cluster as kubeadm sets it up, with one security group for each role. */
export class KubeadmRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'KubeadmRules', props: KubeadmRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, KUBEADM, props);
  }

  /** The security group of the control plane nodes. */
  public get controlPlane(): ISecurityGroup {
    return this._groupOf('controlPlane');
  }

  /** The security group of the worker nodes. */
  public get worker(): ISecurityGroup {
    return this._groupOf('worker');
  }
}
