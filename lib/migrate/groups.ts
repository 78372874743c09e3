// Finds the deployed security groups that the module's new groups are to take over.
import type { GroupOutline } from '../emit/stack/outline';
import type { Stack } from '../emit/stack/rendering';
import { groupAddress } from '../emit/terraform/addresses';
import type { SecurityGroup } from '../inventory/inventory';
import type { GroupSpec } from '../model/cluster';
import { groupBy } from '../model/collections';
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
    const deployed = byAddress.get(state.inModule(groupAddress(stack, group))) ?? byAddress.get(inApp ?? '');
    if (deployed) found.set(group, deployed);
    else if (inApp !== undefined)
      state.root.fail(
        `it has no ${inApp}, the group of ${group.parties[0]}. Deploy the app, and give that stack's state.`,
      );
  }

  const taken = new Set(found.values());
  const spare = described.filter((group) => !taken.has(group) && !isInOtherModule(group, state));
  const candidates = groupBy(spare, kindOf);
  for (const [kind, rivals] of groupBy(notFound(stack, found), ({ spec }) => kindOf(spec as GroupSpec))) {
    const deployed = onlyCandidate(rivals, candidates.get(kind) ?? []);
    if (deployed) found.set(rivals[0], deployed);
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

/** A group in another module stays there. It may be another cluster's, or the folder may have the wrong name. */
export function otherModuleWarnings(stack: Stack, state: State, found: ReadonlyMap<GroupOutline, unknown>): string[] {
  const elsewhere = state.inventory.groups.all.filter((group) => isInOtherModule(group, state));
  const byKind = groupBy(elsewhere, kindOf);
  return notFound(stack, found).flatMap(({ spec, parties }) => {
    const [other] = byKind.get(kindOf(spec as GroupSpec)) ?? [];
    if (!other) return [];
    const wayOut = "If they are meant to be one, give the --out folder the name of that group's module.";
    return `${parties[0]} gets a new group, beside ${other.name.text}, which has the same role. ${wayOut}`;
  });
}

function notFound({ outline }: Stack, found: ReadonlyMap<GroupOutline, unknown>): GroupOutline[] {
  return outline.groups.filter((group) => group.spec && !found.has(group));
}

function isInOtherModule({ name }: SecurityGroup, state: State): boolean {
  return name.text.startsWith('module.') && !state.isInModule(name.text);
}

/** The description names the platform. */
function kindOf({ role, description }: { readonly role?: string; readonly description?: string }): string {
  return JSON.stringify([role, description]);
}

/** For a file that no app wrote, or an entry that was renamed. A guess between two clusters could swap their rules. */
function onlyCandidate(
  rivals: readonly GroupOutline[],
  candidates: readonly SecurityGroup[],
): SecurityGroup | undefined {
  if (candidates.length === 0 || (candidates.length === 1 && rivals.length === 1)) return candidates.at(0);
  const [{ cluster, spec }] = rivals;
  const names = listSome(candidates.map(({ name }) => name.text));
  const wayOut = 'Give the firewall file that the app wrote, or rename and add entries one at a time.';
  return fail(
    'bad-placement',
    cluster.path,
    `it is not clear which of these is its ${spec?.role}, if any: ${names}. ${wayOut}`,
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
