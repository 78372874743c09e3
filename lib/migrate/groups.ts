// Finds the deployed security groups that the module's new groups are to take over.
import type { GroupOutline } from '../emit/stack/outline';
import type { Stack } from '../emit/stack/rendering';
import { groupAddress } from '../emit/terraform/addresses';
import type { SecurityGroup } from '../inventory/inventory';
import type { GroupSpec } from '../model/cluster';
import { groupNamePrefix } from '../model/description';
import { fail, quote } from '../model/errors';
import { listSome } from '../model/suggest';
import type { AppReferences } from './app-references';
import type { State } from './state';

/** A group that is not deployed yet has no entry. */
export function findDeployedGroups(stack: Stack, state: State, app: AppReferences): Map<GroupOutline, SecurityGroup> {
  const described = state.inventory.groups.all.filter(({ isDescribed }) => isDescribed);
  const byAddress = new Map(described.map((group) => [group.name.text, group]));
  const wanted = stack.outline.groups.filter(({ spec }) => spec);

  const found = new Map<GroupOutline, SecurityGroup>();
  for (const group of wanted) {
    const inApp = app.addressOf(group.parties[0]);
    const deployed = byAddress.get(`${state.module}.${groupAddress(stack, group)}`) ?? byAddress.get(inApp ?? '');
    if (deployed) found.set(group, deployed);
    else if (inApp !== undefined)
      state.root.fail(
        `it has no ${inApp}, the group of ${group.parties[0]}. Deploy the app, and give that stack's state.`,
      );
  }

  const taken = new Set(found.values());
  for (const group of wanted.filter((each) => !found.has(each))) {
    const deployed = onlyGroupWithRole(group, wanted, described, taken);
    if (deployed) found.set(group, deployed);
  }
  for (const [group, deployed] of found) refuseReplacement(group, deployed, state);
  return found;
}

/** Names the tags that applying the module would remove. */
export function lostTagWarnings(found: ReadonlyMap<GroupOutline, SecurityGroup>): string[] {
  return [...found].flatMap(([{ spec, cluster }, { name, tags }]) => {
    const lost = [...tags.keys()].filter((key) => !Object.hasOwn(spec?.tags ?? {}, key)).map(quote);
    const wayOut = `To keep one, add it to the tags of ${cluster.path}.`;
    return lost.length > 0 ? `${name.text} would lose these tags: ${listSome(lost)}. ${wayOut}` : [];
  });
}

/** For a file that no app wrote, or an entry that was renamed. A guess between two clusters could swap their rules. */
function onlyGroupWithRole(
  group: GroupOutline,
  wanted: readonly GroupOutline[],
  described: readonly SecurityGroup[],
  taken: ReadonlySet<SecurityGroup>,
): SecurityGroup | undefined {
  const { role, description } = group.spec as GroupSpec;
  const fits = (each: SecurityGroup): boolean => each.role === role && each.description === description;
  const candidates = described.filter((each) => fits(each) && !taken.has(each));
  const rivals = wanted.filter(({ spec }) => spec?.role === role && spec.description === description);
  if (candidates.length === 0) return undefined;
  if (candidates.length === 1 && rivals.length - [...taken].filter(fits).length === 1) return candidates[0];
  const names = listSome(candidates.map(({ name }) => name.text));
  const wayOut = 'Give the firewall file that the app wrote, or rename and add entries one at a time.';
  return fail(
    'bad-placement',
    group.cluster.path,
    `it is not clear which of these is its ${role}, if any: ${names}. ${wayOut}`,
  );
}

function refuseReplacement({ spec, cluster }: GroupOutline, deployed: SecurityGroup, state: State): void {
  const { role, name, description } = spec as GroupSpec;
  const wanted = { description, ...(name === undefined ? { name_prefix: groupNamePrefix(role) } : { name }) };
  for (const [key, value] of Object.entries(wanted)) {
    const actual = state.resources.get(deployed.name.text)?.attributes.get(key).textIfAny() ?? '';
    if (actual === value) continue;
    fail(
      'bad-placement',
      cluster.path,
      `${deployed.name.text} would be replaced, because its ${key} is ${quote(actual)} and the module's is ` +
        `${quote(value)}. Keep that group in your own code, and write ${role}: { group: ${deployed.name.text} }.`,
    );
  }
}
