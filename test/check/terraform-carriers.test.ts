// Who has which groups, subnets and ACLs, in a configuration, a plan and a state.
import { describeTraffic } from '../../lib/model/traffic';
import {
  after,
  configurationOf,
  inventoryOf,
  machinesIn,
  planOf,
  type Resources,
  rulesIn,
  stateOf,
} from '../support/terraform';

const PREFIXES = { aws_security_group: 'sg', aws_vpc: 'vpc', aws_subnet: 'subnet', aws_network_acl: 'acl' };
const IMPLICIT = {
  aws_vpc: (id: (path: string) => unknown) => ({
    default_security_group_id: id('default_security_group_id'),
    default_network_acl_id: id('default_network_acl_id'),
  }),
  aws_instance: (id: (path: string) => unknown) => ({
    primary_network_interface_id: id('primary_network_interface_id'),
  }),
};
const typeOf = (address: string) => address.split('.')[0];
const idOf = (reference: string) =>
  `${PREFIXES[typeOf(reference)] ?? 'id'}-${reference.replace(/\.(id|arn)$/, '').replace(/\W/g, '_')}`;

/** `@address.attribute` in a text, or in a list of texts, is a reference. */
function replaced(value: any, replace: (references: string[], isList: boolean) => unknown): any {
  const items = [value].flat();
  if (items.length > 0 && items.every((item) => typeof item === 'string' && item.startsWith('@')))
    return replace(
      items.map((item) => item.slice(1)),
      Array.isArray(value),
    );
  if (Array.isArray(value)) return value.map((item) => replaced(item, replace));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, replaced(each, replace)]));
}
const eachAs = (form: (reference: string) => string) => (references: string[], isList: boolean) =>
  isList ? references.map(form) : form(references[0]);
const withOwn = (resources: Resources, own: (address: string) => object) =>
  Object.fromEntries(Object.entries(resources).map(([address, values]) => [address, { ...own(address), ...values }]));

const FORMATS: Record<string, (resources: Resources) => object> = {
  configuration: (resources) =>
    configurationOf(
      replaced(
        resources,
        eachAs((reference) => `\${${reference}}`),
      ),
    ),
  plan: (resources) =>
    planOf(
      withOwn(
        replaced(resources, (references) => after(...references)),
        (address) => IMPLICIT[typeOf(address)]?.(() => after()),
      ),
    ),
  state: (resources) =>
    stateOf(
      withOwn(replaced(resources, eachAs(idOf)), (address) => ({
        // The provider gives a default group or ACL the ID of what it adopts.
        id: idOf(
          { aws_default_security_group: DEFAULT_GROUP, aws_default_network_acl: DEFAULT_ACL }[typeOf(address)] ??
            address,
        ),
        ...IMPLICIT[typeOf(address)]?.((path) => idOf(`${address}.${path}`)),
      })),
    ),
};

const [A, B] = ['a', 'b'].map((name) => `@aws_security_group.${name}.id`);
const [DEFAULT_GROUP, DEFAULT_ACL] = ['security_group', 'network_acl'].map((each) => `aws_vpc.v.default_${each}_id`);
const [VPC, SUBNET] = ['@aws_vpc.v.id', '@aws_subnet.s.id'];
const BASE = {
  'aws_vpc.v': { cidr_block: '10.0.0.0/16' },
  'aws_subnet.s': { vpc_id: VPC, cidr_block: '10.0.0.0/24' },
  'aws_security_group.a': { vpc_id: VPC },
  'aws_security_group.b': { vpc_id: VPC },
};

describe.each(Object.keys(FORMATS))('in a %s', (format) => {
  const read = (resources: Resources) => inventoryOf(FORMATS[format]({ ...BASE, ...resources }));
  const machines = (resources: Resources) => machinesIn(read(resources));
  const instance = { 'aws_instance.i': { subnet_id: SUBNET, vpc_security_group_ids: [A] } };
  const eni = { 'aws_network_interface.n': { subnet_id: SUBNET, security_groups: [B] } };
  const ENI = '@aws_network_interface.n.id';
  const template = { 'aws_launch_template.t': { vpc_security_group_ids: [A] } };
  const launch_template = [{ id: '@aws_launch_template.t.id' }];

  test.each<[string, Resources, string[]]>([
    ['an instance', { 'aws_instance.i': { vpc_security_group_ids: [A, B] } }, ['aws_instance.i: a,b']],
    [
      'an instance that is given no group',
      { 'aws_instance.i': { subnet_id: SUBNET }, 'aws_default_security_group.d': { vpc_id: VPC } },
      ['aws_instance.i: aws_default_security_group.d'],
    ],
    [
      'a primary interface',
      { ...eni, 'aws_instance.i': { network_interface: [{ device_index: 0, network_interface_id: ENI }] } },
      ['aws_instance.i: b'],
    ],
    [
      'an attached interface',
      {
        ...instance,
        ...eni,
        'aws_network_interface_attachment.x': { instance_id: '@aws_instance.i.id', network_interface_id: ENI },
      },
      ['aws_instance.i: a | b'],
    ],
    [
      'an attached group',
      {
        ...instance,
        'aws_network_interface_sg_attachment.x': {
          network_interface_id: '@aws_instance.i.primary_network_interface_id',
          security_group_id: B,
        },
      },
      ['aws_instance.i: a,b'],
    ],
    ['a launch template that nothing uses', template, ['aws_launch_template.t: a']],
    [
      "a launch template's interfaces",
      {
        'aws_launch_template.t': { network_interfaces: [{ device_index: 0, security_groups: [B] }] },
        'aws_autoscaling_group.g': { launch_template },
      },
      ['aws_autoscaling_group.g: b'],
    ],
    [
      'a launch configuration',
      {
        'aws_launch_configuration.c': { name: 'nodes', security_groups: [A, B] },
        'aws_autoscaling_group.g': { launch_configuration: 'nodes' },
      },
      ['aws_autoscaling_group.g: a,b'],
    ],
    [
      'a launch template that the files lack',
      { 'aws_autoscaling_group.g': { launch_template: [{ id: 'lt-1' }] } },
      ['aws_autoscaling_group.g: ?'],
    ],
    ['a database', { 'aws_db_instance.d': { vpc_security_group_ids: [B] } }, ['aws_db_instance.d: b']],
  ])('the groups of %s are read', (_, resources, expected) => {
    expect(machines(resources)).toEqual(expected);
  });

  test("an EKS node group has the cluster's own group, unless its launch template has any", () => {
    const own = format === 'state' && { cluster_security_group_id: 'sg-eks' };
    const inventory = read({
      ...template,
      'aws_eks_cluster.c': { name: 'shop', vpc_config: [{ subnet_ids: [SUBNET], security_group_ids: [B], ...own }] },
      'aws_eks_node_group.plain': { cluster_name: 'shop' },
      'aws_eks_node_group.custom': { cluster_name: 'shop', launch_template },
    });
    const EKS = 'aws_eks_cluster.c.vpc_config[0].cluster_security_group_id';
    expect(machinesIn(inventory)).toEqual([
      `aws_eks_cluster.c: b,${EKS}`,
      `aws_eks_node_group.plain: ${EKS}`,
      'aws_eks_node_group.custom: a',
    ]);
    expect(rulesIn(inventory)).toEqual([`${EKS} in all traffic ${EKS}`, `${EKS} out all traffic 0.0.0.0/0`]);
  });

  describe('a load balancer', () => {
    const balancerOf = (resources: Resources) => {
      const [{ isInternetFacing, targets }] = read(resources).carriers.all;
      const ports = targets?.map((each) => describeTraffic(each.traffic) + (each.keepsClientAddress ? ' kept' : ''));
      return [isInternetFacing, ports];
    };
    const network = (targetGroup: object, more = {}) => ({
      'aws_lb.l': { load_balancer_type: 'network', security_groups: [A], ...more },
      'aws_lb_target_group.t': { port: 6443, protocol: 'TCP', ...targetGroup },
      'aws_lb_listener.l': {
        load_balancer_arn: '@aws_lb.l.arn',
        port: 443,
        default_action: [{ target_group_arn: '@aws_lb_target_group.t.arn' }],
      },
    });

    test.each<[object, string[]]>([
      [{}, ['tcp 6443 kept']],
      [{ target_type: 'ip' }, ['tcp 6443']],
      [{ preserve_client_ip: 'false' }, ['tcp 6443']],
      [{ protocol: 'TCP_UDP', target_type: 'ip' }, ['tcp 6443 kept', 'udp 6443 kept']],
      [{ protocol: 'HTTPS' }, ['tcp 6443']],
    ])('passes connections on to a target group with %j', (targetGroup, targets) => {
      expect(balancerOf(network(targetGroup))).toEqual([true, targets]);
    });

    test("has its listeners' ports", () => {
      const classic = { 'aws_elb.l': { security_groups: [A], listener: [{ lb_port: 443, instance_port: 6443 }] } };
      for (const resources of [network({}), classic])
        expect(read(resources).carriers.all[0].targets).toMatchObject([
          { listenerPort: 443, traffic: { fromPort: 6443 } },
        ]);
    });

    test("has its scheme, and an attachment's own port", () => {
      const attachment = { target_group_arn: '@aws_lb_target_group.t.arn', port: 22 };
      expect(
        balancerOf({ ...network({}, { internal: true }), 'aws_lb_target_group_attachment.x': attachment }),
      ).toEqual([false, ['tcp 6443 kept', 'tcp 22 kept']]);
    });

    test('has unknown targets without its listeners, and a classic one has its own', () => {
      expect(balancerOf({ 'aws_lb.l': { security_groups: [A] } })).toEqual([true, undefined]);
      const listener = [{ lb_port: 443, instance_port: 6443 }];
      expect(balancerOf({ 'aws_elb.l': { security_groups: [A], listener } })).toEqual([true, ['tcp 6443']]);
    });
  });

  test("a subnet has its VPC's default ACL, unless another has it", () => {
    const aclOf = (more: Resources) => {
      const resources = { 'aws_default_network_acl.d': { default_network_acl_id: `@${DEFAULT_ACL}` }, ...more };
      const [{ acl, aclUncertainty }] = read(resources).subnets.all;
      return aclUncertainty ?? acl?.name.text;
    };
    const association = { subnet_id: SUBNET, network_acl_id: '@aws_network_acl.n.id' };
    expect([
      aclOf({ 'aws_network_acl.n': {} }),
      aclOf({ 'aws_network_acl.n': { subnet_ids: [SUBNET] } }),
      aclOf({ 'aws_network_acl.n': {}, 'aws_network_acl_association.x': association }),
    ]).toEqual(['aws_default_network_acl.d', 'aws_network_acl.n', 'aws_network_acl.n']);
  });

  test("a rule on a VPC's default group is one of aws_default_security_group's", () => {
    const rule = { security_group_id: `@${DEFAULT_GROUP}`, ip_protocol: '-1', cidr_ipv4: '0.0.0.0/0' };
    const resources = {
      'aws_default_security_group.d': { vpc_id: VPC },
      'aws_vpc_security_group_ingress_rule.r': rule,
    };
    expect(rulesIn(read(resources))).toEqual(['aws_default_security_group.d in all traffic 0.0.0.0/0']);
  });

  test('a prefix list has its inline entries and its separate ones', () => {
    const [list] = read({
      'aws_ec2_managed_prefix_list.p': { entry: [{ cidr: '192.0.2.0/24' }] },
      'aws_ec2_managed_prefix_list_entry.e': { prefix_list_id: '@aws_ec2_managed_prefix_list.p.id', cidr: '0.0.0.0/0' },
    }).prefixLists.all;
    expect(list.contents?.map(({ text }) => text)).toEqual(['192.0.2.0/24', '0.0.0.0/0']);
  });
});

test('a prefix list with an entry that is not known has no known contents', () => {
  const entry = [{ cidr: '192.0.2.0/24' }, { cidr: after('local.office') }];
  const [list] = inventoryOf(planOf({ 'aws_ec2_managed_prefix_list.p': { entry } })).prefixLists.all;
  expect(list.contents).toBeUndefined();
});

test("a state does not have the groups of a launch template's older version", () => {
  const machinesAt = (version: string) =>
    machinesIn(
      inventoryOf(
        stateOf({
          'aws_launch_template.t': {
            id: 'lt-1',
            default_version: 1,
            latest_version: 2,
            vpc_security_group_ids: ['sg-1'],
          },
          'aws_autoscaling_group.g': { id: 'g', launch_template: [{ id: 'lt-1', version }] },
        }),
      ),
    ).at(-1);
  expect(['$Latest', '2', '$Default', '1'].map(machinesAt)).toEqual(
    ['sg-1', 'sg-1', '?', '?'].map((groups) => `aws_autoscaling_group.g: ${groups}`),
  );
});

test('a data source that finds a resource of the same plan adds nothing to it', () => {
  const subnet = { id: 'subnet-1', cidr_block: '10.0.0.0/24' };
  const { subnets, prefixLists } = inventoryOf(
    planOf({
      'data.aws_subnet.s': subnet,
      'aws_subnet.s': subnet,
      'data.aws_ec2_managed_prefix_list.p': { id: 'pl-1', entries: [{ cidr: '0.0.0.0/0' }] },
      'aws_ec2_managed_prefix_list.p': { id: 'pl-1', entry: [{ cidr: '192.0.2.0/24' }] },
    }),
  );
  expect(
    [...subnets.all, ...prefixLists.all].map(({ name, cidrs }) => [name, ...cidrs].map(({ text }) => text)),
  ).toEqual([
    ['aws_subnet.s', '10.0.0.0/24'],
    ['aws_ec2_managed_prefix_list.p', '192.0.2.0/24'],
  ]);
});

test('what a plan deletes is gone, though the refreshed resources still list it', () => {
  const ssh = { protocol: 'tcp', from_port: 22, to_port: 22, cidr_blocks: ['0.0.0.0/0'] };
  const inventory = inventoryOf(
    planOf({
      'aws_security_group.a': { id: 'sg-1', ingress: [ssh] },
      'aws_security_group_rule.r': { $before: { security_group_id: 'sg-1', type: 'ingress', ...ssh } },
      'aws_subnet.s': { id: 'subnet-1' },
      'aws_network_acl.n': { id: 'acl-1', subnet_ids: ['subnet-1'] },
      'aws_network_acl_association.x': { $before: { network_acl_id: 'acl-1', subnet_id: 'subnet-1' } },
      'aws_ec2_managed_prefix_list.p': { id: 'pl-1', entry: [{ cidr: '0.0.0.0/0' }] },
      'aws_ec2_managed_prefix_list_entry.e': { $before: { prefix_list_id: 'pl-1', cidr: '0.0.0.0/0' } },
      'aws_network_interface.n': { id: 'eni-1', security_groups: ['sg-1', 'sg-2'] },
      'aws_network_interface_sg_attachment.x': {
        $before: { network_interface_id: 'eni-1', security_group_id: 'sg-2' },
      },
    }),
  );
  expect(rulesIn(inventory)).toEqual([]);
  expect(inventory.subnets.all[0].acl).toBeUndefined();
  expect(inventory.prefixLists.all[0].contents).toEqual([]);
  expect(machinesIn(inventory)).toEqual(['aws_network_interface.n: a']);
});
