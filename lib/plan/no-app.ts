import { variableText } from '../model/firewall';
import type { AppQueries } from './types';

/** For planning a firewall file, which has no app around it. An entry without `vpc` is in the VPC `$vpc_id`. */
export const NO_APP: AppQueries = {
  stackPath: '',
  vpcProp: 'vpc',
  closedOutboundNeedsVpc: false,
  spell: (text) => text,
  vpcs: () => [{ path: 'vpc', id: variableText('vpc_id') }],
  existingRules: () => [],
  exclusiveGroups: () => [],
  rulesOfSiblingStacks: () => [],
  internetFacingBalancers: () => [],
  eksNodeGroupsWithoutTemplate: () => [],
  natGateways: () => [],
  aclAssociations: () => [],
  clustersOfOtherStacks: () => [],
};
