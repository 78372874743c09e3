// main.tf. Each resource has the arguments that the CDKTF constructs give it, so that a stack can move here unchanged.
import { Expression, hclAttributes, hclBlock, hclMap, type Value } from '../../files/hcl';
import { ruleArguments } from '../../files/terraform-rule';
import type { Cluster, GroupSpec } from '../../model/cluster';
import { unique } from '../../model/collections';
import { groupNamePrefix, ROLE_TAG } from '../../model/description';
import { paragraphs } from '../../model/plain-text';
import { AWS_DIRECTIONS, hasPorts, isIcmp, protocolNumber } from '../../model/traffic';
import type { AclEntry, AclPlan, GroupRule, RulePeer } from '../../plan/types';
import { aboutAcl, aboutCluster, aboutEntry, aboutGroup, aboutRule, inFile } from '../stack/comments';
import type { GroupOutline } from '../stack/outline';
import { describeRule, sortedTags, type Stack } from '../stack/rendering';
import { aclAddress, associationAddress, groupAddress, resourceHead, ruleAddress, valueOf } from './addresses';

export function resourcesOf(stack: Stack): string[] {
  const writer = new ResourceWriter(stack);
  const sections = stack.outline.clusters.map((each) => ({
    each,
    resources: [
      ...each.groups.flatMap((group) => writer.group(group)),
      ...each.acls.flatMap((acl) => writer.acl(acl, each.cluster)),
    ],
  }));
  return paragraphs(
    sections.flatMap(({ each, resources }) => [aboutCluster(each), writer.locals(each.cluster), ...resources]),
  );
}

class ResourceWriter {
  private readonly tagsInUse = new Set<Cluster>();
  private readonly clustersByPath: ReadonlyMap<string, Cluster>;

  public constructor(private readonly stack: Stack) {
    this.clustersByPath = new Map(stack.outline.clusters.map(({ cluster }) => [cluster.path, cluster]));
  }

  public group(group: GroupOutline): string[][] {
    const own = group.spec ? [this.newGroup(group, group.spec)] : [];
    return [aboutGroup(group), ...own, ...group.rules.map((rule) => this.rule(group, rule))];
  }

  /** The entries are inline, and the association is separate, for the reasons in docs/acls-and-updates.md. */
  public acl(acl: AclPlan, cluster: Cluster): string[][] {
    const { stack } = this;
    const address = aclAddress(stack, acl);
    stack.names.claim(address, `the network ACL of ${inFile(acl.subnetId.text)}`, cluster.path);
    const owners = acl.users.flatMap((path) => this.clustersByPath.get(path) ?? []);
    const own = { vpc_id: valueOf(stack, acl.vpcId, 'vpc'), tags: this.tags(owners) };
    const association = {
      network_acl_id: new Expression(`${address}.id`),
      subnet_id: valueOf(stack, acl.subnetId.text, 'subnet'),
    };
    return [
      aboutAcl(acl),
      hclBlock(resourceHead(address), own, ...acl.entries.map((entry) => this.entry(acl, entry))),
      hclBlock(resourceHead(associationAddress(stack, acl)), association),
    ];
  }

  /** To be called once all resources are written. */
  public locals(cluster: Cluster): string[] {
    if (!this.tagsInUse.has(cluster)) return [];
    const name = this.tagsName(cluster);
    this.stack.names.claim(`local.${name}`, `the tags of ${cluster.path}`, cluster.path);
    return hclBlock('locals', {}, hclMap(name, Object.fromEntries(sortedTags(cluster.tags))));
  }

  private newGroup(group: GroupOutline, { role, name, description }: GroupSpec): string[] {
    const { stack } = this;
    const address = stack.names.claim(groupAddress(stack, group), group.parties[0], group.cluster.path);
    const [roleTag] = hclAttributes({ [`"${ROLE_TAG}"`]: role });
    const own = {
      name,
      name_prefix: name === undefined ? groupNamePrefix(role) : undefined,
      description,
      vpc_id: valueOf(stack, group.plan.vpcId as string, 'vpc'),
      tags: this.tags([group.cluster], `{ ${roleTag} }`),
    };
    // An attached group cannot be destroyed, so its replacement has to come first, under another name.
    const lifecycle = name === undefined ? hclBlock('lifecycle', { create_before_destroy: true }) : [];
    return hclBlock(resourceHead(address), own, lifecycle);
  }

  private rule(group: GroupOutline, rule: GroupRule): string[] {
    const { stack } = this;
    const { traffic, peer, description, reasons } = rule;
    const address = stack.names.claim(ruleAddress(stack, group, rule), describeRule(group, rule), group.cluster.path);
    const own = {
      description,
      ...ruleArguments(valueOf(stack, group.plan.id.text, 'group'), traffic, peer.kind, this.peer(peer)),
      tags: this.tags(unique(reasons.map(({ requestedBy }) => requestedBy.cluster))),
    };
    return [...aboutRule(rule), ...hclBlock(resourceHead(address), own)];
  }

  /** The provider reads another account's group back as `account/group`. With the ID alone, no plan would be empty. */
  private peer(peer: RulePeer): Value {
    const id = valueOf(this.stack, peer.text, peer.kind);
    if (peer.kind !== 'group' || peer.ownerAccount === undefined) return id;
    const parts = [valueOf(this.stack, peer.ownerAccount, 'account'), id];
    return new Expression(
      `"${parts.map((part) => (part instanceof Expression ? `\${${part.code}}` : part)).join('/')}"`,
    );
  }

  private entry(acl: AclPlan, entry: AclEntry): string[] {
    const { direction, ruleNumber, traffic, range } = entry;
    return [
      ...aboutEntry(acl, entry),
      ...hclBlock(AWS_DIRECTIONS[direction], {
        rule_no: ruleNumber,
        action: 'allow',
        protocol: String(protocolNumber(traffic)),
        // The provider requires ports on every entry.
        from_port: hasPorts(traffic) ? traffic.fromPort : 0,
        to_port: hasPorts(traffic) ? traffic.toPort : 0,
        ...(isIcmp(traffic) && { icmp_type: traffic.fromPort, icmp_code: traffic.toPort }),
        [range.kind === 'ipv4' ? 'cidr_block' : 'ipv6_cidr_block']: valueOf(this.stack, range.text, range.kind),
      }),
    ];
  }

  /** Gives nothing for no tags: an empty map would differ from the state after each apply. */
  private tags(clusters: readonly Cluster[], ...more: string[]): Value | undefined {
    const tagged = clusters.filter(({ tags }) => Object.keys(tags).length > 0);
    for (const cluster of tagged) this.tagsInUse.add(cluster);
    const maps = [...tagged.map((cluster) => `local.${this.tagsName(cluster)}`), ...more];
    if (maps.length === 0) return undefined;
    return new Expression(maps.length === 1 ? maps[0] : `merge(${maps.join(', ')})`);
  }

  private tagsName(cluster: Cluster): string {
    return this.stack.names.ofCluster(cluster, 'tags');
  }
}
