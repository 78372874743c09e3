// Why the parties cannot be placed, in words.
import { fullNameOf } from '../analyze/placing/names';
import type { PlacementProblem } from '../analyze/placing/problem';
import type { Inventory, Resource } from '../inventory/inventory';
import type { Cluster } from '../model/cluster';
import { ROLE_TAG } from '../model/description';
import { fail, quote } from '../model/errors';
import type { Origin } from '../model/origin';
import { ownRolesOf } from '../model/table';
import { labelOfResource } from './labels';

const ONE_STACK =
  'Check one stack at a time, against a dump of its VPC alone (--filters Name=vpc-id,Values=ID) or its Terraform state.';

export function failToPlace(problem: PlacementProblem): never {
  const [where, text] = describe(problem);
  return fail('bad-placement', where, text);
}

function describe(problem: PlacementProblem): [where: string | Origin, text: string] {
  switch (problem.kind) {
    case 'unknownName':
      return [
        problem.origin,
        `${quote(problem.name)} is not an address range, and these files have no security group or subnet of that name. ${groupsIn(problem.inventory)}`,
      ];
    case 'unusedId':
      return [problem.origin, `${quote(problem.name)} is nowhere in these files. ${groupsIn(problem.inventory)}`];
    case 'ambiguousName':
      return [problem.origin, `${quote(problem.name)} is ambiguous. Give one of: ${listInFull(problem.matches)}.`];
    case 'severalTagged': {
      const { cluster, role, matches } = problem;
      const groups = `the groups tagged ${ROLE_TAG} = ${role} belong to several clusters: ${listInFull(matches)}.`;
      return cluster.notation === 'flags'
        ? [matches[1].at.where, `${groups} Check one cluster at a time, with ${howToName(cluster, role)}.`]
        : [
            cluster.origin,
            `${groups} Say which is meant, with ${howToName(cluster, role)}, or with the entry's vpc or tags.`,
          ];
    }
    case 'taggedTwice':
      return [
        problem.origin,
        `the only group with this role's tag, ${listInFull([problem.group])}, also fits ${problem.other}. Name each role's group, as { group: ID }.`,
      ];
    case 'severalDeployed':
      return [
        problem.origin,
        `${problem.name.text} could be any of ${problem.matches.map(({ key }) => key).join(', ')}. ${ONE_STACK}`,
      ];
    case 'deployedTwice':
      return [problem.origin, `${problem.name.key} fits both this and ${problem.other}. ${ONE_STACK}`];
    case 'nothingToJudge': {
      const { cluster, inventory, isApp } = problem;
      if (isApp)
        return [
          'check',
          `none of the app's security groups is in these files. See whether they are of the right account, region and stack. ${groupsIn(inventory)}`,
        ];
      const roles = ownRolesOf(cluster.table.platform).map((role) => howToName(cluster, role));
      const isFlags = cluster.notation === 'flags';
      return [
        isFlags ? 'check' : cluster.origin,
        `no security group or ACL of these files is tagged ${ROLE_TAG} or given as a role of ${cluster.table.title}. ` +
          `Say which is which: ${roles.join(isFlags ? ' ' : ', ')}. ${groupsIn(inventory)}`,
      ];
    }
  }
}

function howToName({ notation }: Cluster, role: string): string {
  return notation === 'flags' ? `--role ${role}=GROUP` : `${role}: { group: GROUP }`;
}

function groupsIn({ groups }: Inventory): string {
  const names = groups.all.map((group) => labelOfResource(group));
  return names.length > 0 ? `Their groups are: ${names.join(', ')}.` : 'They have no security group.';
}

function listInFull(resources: readonly Resource[]): string {
  return resources.map((resource) => labelOfResource(resource, fullNameOf(resource))).join(', ');
}
