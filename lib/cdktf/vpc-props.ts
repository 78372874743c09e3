/** The VPC of a construct's security groups and network ACLs. */
export interface VpcOptions {
  /**
   * The ID of the VPC in which security groups and network ACLs are created.
   *
   * @default - the stack's VPC if it has exactly one; if it has none, the account's default VPC, with a warning
   */
  readonly vpcId?: string;
}
