import type { ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { checkedScope } from './scope';
import { OPENSHIFT, OPENSHIFT_MASTERS, OPENSHIFT_WORKERS } from '../catalog/platforms/openshift';
import type { OpenShiftOptions } from '../catalog/platforms/openshift/props';
import { PlatformRules } from './rules';
import type { VpcOptions } from './vpc-props';

/** Props of `OpenShiftClusterRules`. */
export interface OpenShiftClusterRulesProps extends OpenShiftOptions, VpcOptions {}

/** An OpenShift cluster, with one security group for each role. */
export class OpenShiftClusterRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'OpenShiftClusterRules', props: OpenShiftClusterRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, OPENSHIFT, props);
  }

  /** The security group of the masters. */
  public get master(): ISecurityGroup {
    return this._groupOf('master');
  }

  /** The security group of the workers. */
  public get worker(): ISecurityGroup {
    return this._groupOf('worker');
  }
}

/** Props of `OpenShiftMasterRules`. */
export interface OpenShiftMasterRulesProps extends OpenShiftOptions, VpcOptions {}

/** The rules for the masters of an OpenShift cluster. The workers appear only as sources and destinations. */
export class OpenShiftMasterRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'OpenShiftMasterRules', props: OpenShiftMasterRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, OPENSHIFT_MASTERS, props);
  }

  /** The security group of the masters. */
  public get master(): ISecurityGroup {
    return this._groupOf('master');
  }
}

/** Props of `OpenShiftWorkerRules`. */
export interface OpenShiftWorkerRulesProps extends OpenShiftOptions, VpcOptions {}

/** The rules for the workers of an OpenShift cluster. The masters appear only as sources and destinations. */
export class OpenShiftWorkerRules extends PlatformRules {
  /** Creates the roles' security groups. Their rules are added at synthesis. `id` defaults to the class name. */
  public constructor(scope: Construct, id = 'OpenShiftWorkerRules', props: OpenShiftWorkerRulesProps = {}) {
    super(checkedScope(new.target, scope, id, arguments), id, OPENSHIFT_WORKERS, props);
  }

  /** The security group of the workers. */
  public get worker(): ISecurityGroup {
    return this._groupOf('worker');
  }
}
