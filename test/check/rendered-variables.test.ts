// How `check` finds the values of a firewall file's variables in what Terraform shows of a rendered module.
import { SHOP } from '../support/by-hand';
import { fileOf, reportOf } from '../support/command';
import { after, planOf, refer, type Resources, stateOf } from '../support/terraform';

const CLIENTS = '192.0.2.0/24';
const firewall = (clients: string, subnet: string) => ({
  formatVersion: 1,
  clusters: {
    shop: {
      platform: SHOP[1],
      parties: { web: [{ group: 'sg-1' }, { subnet, cidr: '10.0.0.0/24' }], db: 'none', admins: 'none', clients },
    },
  },
});
const entry = (from_port: number, to_port: number, cidr_block: string, rule_no = 1) => ({
  rule_no,
  action: 'allow',
  protocol: '6',
  from_port,
  to_port,
  cidr_block,
});
const deployed = (...moreEntries: object[]): Resources => ({
  'aws_vpc.main': { id: 'vpc-1', cidr_block: CLIENTS },
  'aws_subnet.web': { id: 'subnet-1', cidr_block: '10.0.0.0/24' },
  'aws_security_group.web': {
    id: 'sg-1',
    ingress: [{ protocol: 'tcp', from_port: 443, to_port: 443, cidr_blocks: [CLIENTS] }],
  },
  'aws_network_acl.web': {
    id: 'acl-1',
    subnet_ids: ['subnet-1'],
    ingress: [entry(443, 443, CLIENTS), ...moreEntries],
    egress: [entry(1024, 65535, CLIENTS)],
  },
});
const linesOf = (file: object, rules: object, ...flags: string[]) =>
  reportOf([fileOf(rules), '--firewall', fileOf(file)], flags).lines;
const kindsOf = (lines: string[]) => [...new Set(lines.map((line) => line.split(' ')[0]))];

describe('in a state', () => {
  test('a resource and an attribute are found as a CDKTF stack names them', () => {
    expect(linesOf(firewall('$aws_vpc.main.cidr_block', '$aws_subnet.web.id'), stateOf(deployed()))).toEqual([]);
  });

  test('an ACL entry that may be for a variable is unknown, and one that cannot be is excess', () => {
    const file = firewall('$office', 'subnet-1');
    expect(kindsOf(linesOf(file, stateOf(deployed())))).toEqual(['unknown']);
    expect(linesOf(file, stateOf(deployed()), `--parameter=office=${CLIENTS}`)).toEqual([]);
    const lines = linesOf(file, stateOf(deployed(entry(22, 22, CLIENTS, 2), entry(443, 443, '0.0.0.0/0', 3))));
    expect(lines.filter((line) => line.startsWith('excess')).sort()).toEqual([
      `excess aws_network_acl.web ingress tcp 22 ${CLIENTS}`,
      'excess aws_network_acl.web ingress tcp 443 0.0.0.0/0',
    ]);
  });
});

describe("in a plan, the module block's arguments", () => {
  const file = firewall('$office', '$web_subnet');
  const given = { office: CLIENTS, web_subnet: after('aws_subnet.web.id') };

  test('give a constant and an ID', () => {
    expect(linesOf(file, planOf(deployed(), { calls: { firewall: { given } } }))).toEqual([]);
    const moved = planOf(deployed(), { calls: { firewall: { given: { ...given, office: '198.51.100.0/24' } } } });
    expect(linesOf(file, moved)).toContain('missing aws_security_group.web ingress tcp 443 198.51.100.0/24');
  });

  test('settle nothing if two blocks disagree', () => {
    const calls = { firewall: { given }, other: { given: { office: '198.51.100.0/24' } } };
    expect(kindsOf(linesOf(file, planOf(deployed(), { calls })))).toEqual(['unknown']);
  });

  test('settle no CIDR that refers to something, since a function may be around that', () => {
    const plan: any = planOf(deployed(), { calls: { firewall: { given } } });
    plan.configuration.root_module.module_calls.firewall.expressions.office = refer('aws_vpc.main.cidr_block');
    expect(kindsOf(linesOf(file, plan))).toEqual(['unknown']);
  });
});
