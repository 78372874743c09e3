// Moves the network ACLs that constructs made. No subnet gets another ACL than it has, since that could block traffic.
import { inFile } from '../emit/stack/comments';
import { ACL_TYPE, aclAddress, ASSOCIATION_TYPE, associationAddress } from '../emit/terraform/addresses';
import { type Acl, keyOfRule, Name } from '../inventory/inventory';
import { fail } from '../model/errors';
import type { AclPlan } from '../plan/types';
import type { Move, Takeover } from './takeover';

export function moveAcls(takeover: Takeover): { moves: Move[]; warnings: string[] } {
  const { stack, state } = takeover;
  const associations = new Map(
    [...state.resources]
      .filter(([, { type }]) => type === ASSOCIATION_TYPE)
      .map(([address, { attributes }]) => [attributes.get('subnet_id').text(), address]),
  );

  const found = stack.outline.acls.map((plan) => {
    const subnetId = takeover.deployed(plan.subnetId.text) as string;
    const [acl, association] = [state.inventory.subnets.find(Name.of(subnetId))?.acl, associations.get(subnetId)];
    if (acl && association !== undefined && state.isOurs(acl.name.text)) {
      takeover.refuseOtherVpc(acl, plan.vpcId, plan.users[0]);
      return { plan, acl, association };
    }
    const owner =
      association ?? (acl && state.resources.get(acl.name.text)?.type === ACL_TYPE ? acl.name.text : undefined);
    const [problem, afterwards] =
      owner === undefined
        ? ['would get a new network ACL, which blocks all that the firewall file does not describe', '']
        : [`already gets a network ACL from ${owner}, and a subnet can have only one`, 'remove that association, '];
    return fail(
      'acl-taken',
      plan.users[0],
      `subnet ${inFile(plan.subnetId.text)} ${problem}. Turn networkAcls off for the move. Afterwards, ${afterwards}` +
        'turn it on and render without --state.',
    );
  });
  return {
    moves: found.flatMap(({ plan, acl, association }) => [
      { from: acl.name.text, to: state.inModule(aclAddress(stack, plan)) },
      { from: association, to: state.inModule(associationAddress(stack, plan)) },
    ]),
    warnings: found.flatMap(({ plan, acl }) => changedEntryWarning(takeover, plan, acl)),
  };
}

/** An entry's number comes from how the file writes its range, so a renamed variable renumbers it. */
function changedEntryWarning(takeover: Takeover, { entries }: AclPlan, acl: Acl): string[] {
  const planned = new Set(
    entries.map(({ range, ...entry }) =>
      keyOfRule({
        ...entry,
        allows: true,
        peer: { kind: 'range', name: Name.of(takeover.deployed(range.text) as string) },
      }),
    ),
  );
  const changed = acl.rules.filter((entry) => !planned.has(keyOfRule(entry)));
  if (changed.length === 0) return [];
  return [
    `The module changes or renumbers ${changed.length} of the entries of ${acl.name.text}. Terraform removes entries ` +
      'before it adds others, so their traffic stops for some seconds.',
  ];
}
