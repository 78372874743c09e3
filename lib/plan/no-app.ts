import { variableText } from '../model/firewall';
import type { AppQueries } from './types';

/** Stands for the VPC of an entry without `vpc`. */
export const VPC_VARIABLE = 'vpc_id';

/** For planning a firewall file, which has no app around it. */
export const NO_APP: AppQueries = {
  stackPath: '',
  vpcProp: 'vpc',
  closedOutboundNeedsVpc: false,
  spell: (text) => text,
  vpcs: () => [{ path: 'vpc', id: variableText(VPC_VARIABLE) }],
  existingRules: () => [],
  exclusiveGroups: () => [],
  rulesOfSiblingStacks: () => [],
  internetFacingBalancers: () => [],
  eksNodeGroupsWithoutTemplate: () => [],
  natGateways: () => [],
  aclAssociations: () => [],
  clustersOfOtherStacks: () => [],
};
