// What the construct call may take over from the rules that were checked.
import { opensOutbound } from '../analyze/groups/unexplained';
import { isWorldwide } from '../analyze/packets';
import { flowEndsAt, type PlacedFirewall, type PlacedParty, roleGroupsOf } from '../analyze/placing/placed-firewall';
import type { Rule, SecurityGroup } from '../inventory/inventory';
import { machinesOf } from '../inventory/machines';
import { ALL_TRAFFIC } from '../model/traffic';

/** Whether it is certain that no instance may send anything anywhere. Closing outbound on a guess breaks image pulls. */
export function isOutboundClosed(firewall: PlacedFirewall): boolean {
  const { inventory } = firewall;
  const groups = roleGroupsOf(firewall);
  const keys = new Set(groups.map(({ name }) => name.key));
  const carried = machinesOf(inventory)
    .filter((machine) => machine.groups.some(({ key }) => keys.has(key)))
    .flatMap((machine) => machine.groups.map((name) => inventory.groups.find(name)));
  const isClosed = (group: SecurityGroup | undefined): boolean =>
    group?.isDescribed === true && group.gaps.length === 0 && !group.rules.some(mayOpenOutbound);
  return (
    groups.length > 0 &&
    inventory.gaps.length === 0 &&
    [...groups, ...carried].every(isClosed) &&
    !inventory.groups.all.some((group) => !group.name.isResolved && group.rules.some(mayOpenOutbound))
  );
}

function mayOpenOutbound(rule: Rule): boolean {
  const { direction, traffic, peer } = rule;
  const mayBeAnywhere = peer.kind !== 'group' && !peer.name.isResolved;
  return opensOutbound(rule) || (direction === 'out' && traffic.protocol === ALL_TRAFFIC.protocol && mayBeAnywhere);
}

/** Whether a party that opens connections was guessed to be anyone. That has to be the user's own decision. */
export function isWorldOpenGuess(firewall: PlacedFirewall, party: PlacedParty): boolean {
  const ranges = (firewall.guesses.peers.get(party) ?? []).flatMap(
    ({ cidr, name }) => cidr ?? firewall.inventory.prefixLists.find(name)?.cidrs ?? [],
  );
  return ranges.some(isWorldwide) && flowEndsAt(firewall, party).some(({ direction }) => direction === 'out');
}
