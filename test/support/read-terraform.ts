import { type Acl, type Entry, type Firewall, nameByTags, type Rule } from './firewall';

export function readTerraform(config: any): Firewall {
  const ofType = (type: string) =>
    Object.entries<any>(config.resource?.[type] ?? {}).map(([id, attributes]) => ({ id, ...attributes }));
  const nameOf = (value: string): string => {
    const [, type, id] = /^\$\{(\w+)\.([\w-]+)\.id\}$/.exec(value) ?? [];
    return id === undefined ? value : nameByTags(config.resource[type][id].tags ?? {}, id);
  };
  const rulesOf = (type: string, direction: Rule['direction']) =>
    ofType(type).map((rule): Rule => {
      const [group, owner] = rule.referenced_security_group_id?.split('/').reverse() ?? [];
      return {
        id: rule.id,
        group: nameOf(rule.security_group_id),
        direction,
        protocol: rule.ip_protocol,
        from: rule.from_port,
        to: rule.to_port,
        peer: nameOf(rule.cidr_ipv4 ?? rule.cidr_ipv6 ?? rule.prefix_list_id ?? group),
        owner,
        description: rule.description,
      };
    });
  const entriesOf = (entries: any[], direction: Entry['direction']) =>
    entries.map((entry): Entry => {
      const protocol = Number(entry.protocol);
      const [from, to] = [6, 17].includes(protocol)
        ? [entry.from_port, entry.to_port]
        : [entry.icmp_type, entry.icmp_code];
      return {
        id: `${direction} ${entry.rule_no}`,
        direction,
        number: entry.rule_no,
        action: entry.action,
        protocol,
        from: from ?? undefined,
        to: to ?? undefined,
        range: entry.cidr_block ?? entry.ipv6_cidr_block,
      };
    });

  return {
    groups: ofType('aws_security_group').map(({ id, name, description, vpc_id, tags = {} }) => ({
      id,
      name: nameByTags(tags, id),
      groupName: name,
      description,
      vpc: vpc_id && nameOf(vpc_id),
      tags,
    })),
    rules: [
      ...rulesOf('aws_vpc_security_group_ingress_rule', 'in'),
      ...rulesOf('aws_vpc_security_group_egress_rule', 'out'),
    ],
    acls: ofType('aws_network_acl_association').map((association): Acl => {
      const acl = ofType('aws_network_acl').find(
        ({ id }) => association.network_acl_id === `\${aws_network_acl.${id}.id}`,
      );
      return {
        id: acl.id,
        associationId: association.id,
        subnet: nameOf(association.subnet_id),
        tags: acl.tags ?? {},
        entries: [...entriesOf(acl.ingress, 'in'), ...entriesOf(acl.egress, 'out')],
      };
    }),
  };
}
