// Changes to a template or a Terraform configuration, as someone might make them behind a construct's back.
import type { Acl, Entry, Rule } from './firewall';
import type { Output } from './fixture';

export const WAYS = { in: 'ingress', out: 'egress' };

/** Gives the text of a changed copy. A resource that is set to `undefined` is left out. */
export function edited({ raw }: Output, edit: (copy: any) => void) {
  const copy = JSON.parse(typeof raw === 'string' ? raw : JSON.stringify(raw));
  edit(copy);
  return JSON.stringify(copy);
}

export const withoutRule = (output: Output, { id, direction }: Rule) =>
  edited(
    output,
    (raw) => ((raw.Resources ?? raw.resource[`aws_vpc_security_group_${WAYS[direction]}_rule`])[id!] = undefined),
  );

export const withoutEntry = (output: Output, acl: Acl, { id, direction, number }: Entry) =>
  edited(output, (raw) => {
    const inline = raw.resource?.aws_network_acl[acl.id];
    if (inline) inline[WAYS[direction]] = inline[WAYS[direction]].filter(({ rule_no }) => rule_no !== number);
    else raw.Resources[id] = undefined;
  });

export interface Extra {
  direction: 'in' | 'out';
  protocol: string;
  port: number;
  range: string;
}

export const withRule = (output: Output, groupId: string, { direction, protocol, port, range }: Extra) =>
  edited(output, (raw) => {
    if (raw.Resources) {
      const Properties = {
        GroupId: { Ref: groupId },
        IpProtocol: protocol,
        FromPort: port,
        ToPort: port,
        CidrIp: range,
      };
      raw.Resources.Extra = { Type: `AWS::EC2::SecurityGroup${direction === 'in' ? 'Ingress' : 'Egress'}`, Properties };
    } else {
      const security_group_id = `\${aws_security_group.${groupId}.id}`;
      const extra = {
        security_group_id,
        type: WAYS[direction],
        protocol,
        from_port: port,
        to_port: port,
        cidr_blocks: [range],
      };
      raw.resource.aws_security_group_rule = { extra };
    }
  });

export const withEntry = (output: Output, aclId: string, { direction, protocol, port, range }: Extra) =>
  edited(output, (raw) => {
    if (raw.Resources) {
      const head = { NetworkAclId: { Ref: aclId }, Egress: direction === 'out', RuleNumber: 1, RuleAction: 'allow' };
      const Properties = {
        ...head,
        Protocol: protocol === 'tcp' ? 6 : 17,
        PortRange: { From: port, To: port },
        CidrBlock: range,
      };
      raw.Resources.Extra = { Type: 'AWS::EC2::NetworkAclEntry', Properties };
    } else {
      const entry = { rule_no: 1, action: 'allow', protocol, from_port: port, to_port: port, cidr_block: range };
      raw.resource.aws_network_acl[aclId][WAYS[direction]].push(entry);
    }
  });

/** With one more port, or with anywhere as its peer. */
export const withWiderRule = (output: Output, { id, direction, to }: Rule, way: 'port' | 'peer') =>
  edited(output, (raw) => {
    const fields =
      raw.Resources?.[id!].Properties ?? raw.resource[`aws_vpc_security_group_${WAYS[direction]}_rule`][id!];
    if (way === 'port') fields[raw.Resources ? 'ToPort' : 'to_port'] = to! + 1;
    else {
      for (const key of Object.keys(fields).filter((name) =>
        /^(Cidr|Source|Destination|cidr|prefix|referenced)/.test(name),
      ))
        fields[key] = undefined;
      fields[raw.Resources ? 'CidrIp' : 'cidr_ipv4'] = '0.0.0.0/0';
    }
  });

/** With one more port, or with anywhere as its range. */
export const withWiderEntry = (output: Output, acl: Acl, { id, direction, number, to }: Entry, way: 'port' | 'peer') =>
  edited(output, ({ Resources, resource }) => {
    const fields =
      Resources?.[id].Properties ??
      resource.aws_network_acl[acl.id][WAYS[direction]].find(({ rule_no }) => rule_no === number);
    if (way === 'peer') fields[Resources ? 'CidrBlock' : 'cidr_block'] = '0.0.0.0/0';
    else if (Resources) fields.PortRange.To = to! + 1;
    else fields.to_port = to! + 1;
  });
