// The validator and the planner with no framework around them, for tests in which no framework's behaviour is at stake.
// test/parity.test.ts holds its output to that of CDK and CDKTF.
import { withCreatedGroups } from '../../lib/backend/create-groups';
import { groupResource, publicFlows } from '../../lib/backend/outputs';
import { PLATFORMS } from '../../lib/catalog';
import * as sharedExports from '../../lib/core';
import { readCluster } from '../../lib/firewall/read-cluster';
import type { InputSyntax } from '../../lib/model/cluster';
import { HostSet, type WritableGroup } from '../../lib/model/host-set';
import { CommonHosts, subnetSet } from '../../lib/model/hosts';
import type { Platform } from '../../lib/model/matrix';
import { CoreStack, type GroupSettings, LIST_MARK, type Resource } from './core-stack';
import type { Fixture, Framework } from './fixture';
import { CONSTRUCTS, PLATFORM_OF } from './registry';

const SYNTAX: InputSyntax = {
  notation: 'props',
  vpcProp: 'vpc',
  isLookupPending: () => false,
  kindOf: (text) => (text.includes(LIST_MARK) ? 'list' : text.includes('${') ? 'token' : 'text'),
};

/** `platform` is absent for `MatrixRules`. */
function validate(
  platform: Platform | undefined,
  props: any,
  path: string,
  createGroup: (settings: GroupSettings & { role: string }) => WritableGroup,
) {
  const read = readCluster(platform ?? 'matrix prop', props, { path, syntax: SYNTAX, vpcId: props.vpc?.id });
  const cluster = withCreatedGroups(read, createGroup);
  return { cluster, flows: publicFlows(cluster), groupOf: (role: string) => groupResource(cluster, role) };
}

/** Whether the construct is itself the security group of its one role. */
const isOwnGroup = (platform?: Platform) => platform === PLATFORMS['rancher-nodes'];

function constructClass(name: string, platform?: Platform) {
  return class {
    public flows: unknown;
    public securityGroup: (role: string) => unknown;

    public constructor(stack: CoreStack, id = name, props = {}) {
      const { cluster, flows, groupOf } = validate(platform, props, `${stack.path}/${id}`, (settings) =>
        isOwnGroup(platform) ? stack.addGroup(id, settings, this) : stack.addGroup(`${id}/${settings.role}`, settings),
      );
      stack.clusters.push(cluster);
      this.flows = flows;
      this.securityGroup = groupOf;
      for (const role of platform?.roles ?? []) {
        Object.defineProperty(this, role, { get: () => (isOwnGroup(platform) ? this : groupOf(role)) });
      }
    }
  };
}

class Hosts extends CommonHosts {
  public static securityGroup({ writable }: { writable: WritableGroup }) {
    return HostSet._of([{ kind: 'group', group: writable }]);
  }

  public static subnets(...subnets: (Resource & { ranges: [] })[]) {
    return subnetSet(subnets);
  }
}

function fixtureOf(app: CoreStack[], stackName: string): Fixture {
  const stack = new CoreStack(app, stackName);
  return {
    stack,
    vpc: (name = 'Vpc') => ({ vpc: stack.addVpc(name) }),
    subnet: (name, ipv4, ipv6) => stack.addSubnet(name, ipv4, ipv6),
    group(name) {
      const settings = { description: name, allowAllOutbound: false, tags: { Name: name } };
      return stack.addGroup(name, { ...settings, vpcId: stack.vpcs.at(-1)?.id }).resource;
    },
    rename: (group, name) => (group.tags['test:name'] = name),
    parameter: (name) => stack.addResource(name).id,
    listParameter: (name) => [LIST_MARK + name],
    lazy: (text) => stack.lazy(text),
    natGateway: ({ id }) => stack.natGateways.push({ path: `${stack.path}/Nat`, id }),
    ownAcl: ({ id }) => stack.aclAssociations.push({ path: `${stack.path}/Own`, id }),
    ownRule: (name, group, port, cidr) => stack.addRule(name, group.id, port, cidr),
    sibling: (name) => fixtureOf(app, name),
    synth: () => stack.synth(),
  };
}

export const core: Framework = {
  name: 'core',
  lib: {
    ...sharedExports,
    Hosts,
    ...Object.fromEntries(CONSTRUCTS.map((name) => [name, constructClass(name, PLATFORM_OF[name])])),
  },
  emptyStack: () => fixtureOf([], 'Test'),
};
