import type { Construct } from 'constructs';
import { publicFlows } from '../declare/outputs';
import { declareRancherNodes } from '../declare/rancher-nodes';
import type { Flow } from '../model/flow';
import type { RancherNodesOptions } from '../platforms/rancher/nodes';
import { SecurityGroup } from './framework';
import { adoptGroup } from './groups';
import { CdktfPlanner } from './planner';
import { CDKTF_DIALECT } from './tokens';
import type { VpcOptions } from './vpc-props';

/** Props of `RancherNodesSecurityGroup`. */
export interface RancherNodesSecurityGroupProps extends RancherNodesOptions, VpcOptions {}

/** The one security group that Rancher documents for all nodes of a cluster on EC2. */
export class RancherNodesSecurityGroup extends SecurityGroup {
  /** Every flow that the group lets through, with its purpose and citation. */
  public readonly flows: Flow[];

  /** Creates the group, whose rules follow at synthesis. `id` defaults to the class's name. */
  public constructor(scope: Construct, id = 'RancherNodesSecurityGroup', props: RancherNodesSecurityGroupProps = {}) {
    super(scope, id);
    const declaration = declareRancherNodes(props, {
      path: this.node.path,
      dialect: CDKTF_DIALECT,
      vpcId: props.vpcId,
      createGroup: (spec) => adoptGroup(this, spec),
    });
    this.flows = publicFlows(declaration);
    CdktfPlanner.of(this).register(this, declaration);
  }

  /** The group of the nodes: this one. */
  public get nodes(): SecurityGroup {
    return this;
  }
}
