import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { RKE2 } from '../catalog/platforms/rke2';
import type { ServerAgentOptions } from '../catalog/platforms/server-agent';
import type { SecurityGroup } from './framework';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `Rke2Rules`. */
export interface Rke2RulesProps extends ServerAgentOptions, VpcOptions {}

/** An RKE2 cluster, with one security group for each role. */
export class Rke2Rules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'Rke2Rules', props: Rke2RulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, RKE2, props);
  }

  /** The security group of the servers. */
  public get server(): SecurityGroup {
    return this._groupOf('server');
  }

  /** The security group of the agents. */
  public get agent(): SecurityGroup {
    return this._groupOf('agent');
  }
}
