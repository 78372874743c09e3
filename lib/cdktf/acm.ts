import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { ACM } from '../catalog/platforms/acm';
import type { AcmHubSpokeOptions } from '../catalog/platforms/acm/props';
import type { SecurityGroup } from './framework';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `AcmHubSpokeRules`. */
export interface AcmHubSpokeRulesProps extends AcmHubSpokeOptions, VpcOptions {}

/** A Red Hat Advanced Cluster Management hub and its managed clusters. */
export class AcmHubSpokeRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'AcmHubSpokeRules', props: AcmHubSpokeRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, ACM, props);
  }

  /** The security group of the hub. */
  public get hub(): SecurityGroup {
    return this._groupOf('hub');
  }

  /** The security group of the managed clusters. */
  public get spokes(): SecurityGroup {
    return this._groupOf('spokes');
  }
}
