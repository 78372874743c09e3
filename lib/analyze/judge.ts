// Judges a placed firewall. It changes nothing, and gives findings and notes as data.
import type { Acl } from '../inventory/inventory';
import { absentPodNetwork, absentResources, unplacedRoles } from './absent';
import { judgeAcls } from './acls/judge-acls';
import { distinct, type Finding, type Note } from './finding';
import { judgeGroups } from './groups/judge-groups';
import { machineNotes, placementNotes, planNotes } from './notes';
import type { PlacedFirewall } from './placing/placed-firewall';

export interface Judgement {
  readonly firewall: PlacedFirewall;
  readonly findings: readonly Finding[];
  readonly notes: readonly Note[];
  /** The ACLs that filter a role's traffic. */
  readonly acls: readonly Acl[];
}

export function judge(firewall: PlacedFirewall): Judgement {
  const acls = judgeAcls(firewall);
  const ofGroups = judgeGroups(firewall);
  const findings = distinct([
    ...ofGroups,
    ...firewall.clusters.flatMap((cluster) => absentPodNetwork(cluster, ofGroups)),
    ...firewall.clusters.flatMap((cluster) => unplacedRoles(firewall, cluster)),
    ...firewall.parties.flatMap(absentResources),
    ...firewall.inventory.gaps.map((gap): Finding => ({
      kind: 'unknown',
      resources: [],
      parties: [],
      cause: { type: 'incompleteFile', gap },
      at: gap.at,
    })),
  ]);
  const notes: Note[] = [...placementNotes(firewall), ...machineNotes(firewall), ...planNotes(firewall), ...acls.notes];
  return { firewall, findings: [...findings, ...acls.findings], notes, acls: acls.judged };
}
