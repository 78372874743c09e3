import type { IVpc } from 'aws-cdk-lib/aws-ec2';

/** Where a construct's groups and ACLs are created. */
export interface VpcOptions {
  /**
   * The VPC in which groups and network ACLs are created.
   *
   * @default - the stack's only VPC or else, with a warning, the account's default VPC
   */
  readonly vpc?: IVpc;
}
