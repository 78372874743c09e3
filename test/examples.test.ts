import { App } from 'aws-cdk-lib';
import { AcmStack } from '../examples/cdk/acm';
import { OpenShiftStack } from '../examples/cdk/openshift';
import { RancherStack } from '../examples/cdk/rancher';
import { RancherAllInOneStack } from '../examples/cdk/rancher-all-in-one';
import { AcmStack as TfAcm } from '../examples/cdktf/acm';
import { OpenShiftStack as TfOpenShift } from '../examples/cdktf/openshift';
import { RancherStack as TfRancher } from '../examples/cdktf/rancher';
import { RancherAllInOneStack as TfAllInOne } from '../examples/cdktf/rancher-all-in-one';
import { synthCdk } from './support/cdk';
import { newApp, synthCdktf } from './support/cdktf';

const EXAMPLES = [
  {
    name: 'CDK',
    synth: (Example: any) => synthCdk(new Example(new App(), 'Example')),
    stacks: [RancherStack, OpenShiftStack, AcmStack],
    allInOne: RancherAllInOneStack,
    machines: (raw: any) => Object.values<any>(raw.Resources).filter(({ Type }) => Type === 'AWS::EC2::LaunchTemplate'),
  },
  {
    name: 'CDKTF',
    synth: (Example: any) => synthCdktf(new Example(newApp(), 'example')),
    stacks: [TfRancher, TfOpenShift, TfAcm],
    allInOne: TfAllInOne,
    machines: (raw: any) => raw.resource.aws_instance,
  },
];

describe.each(EXAMPLES)('the $name examples', ({ synth, stacks, allInOne, machines }) => {
  test.each(stacks.map((stack) => [stack.name, stack]))(
    '%s has ACLs, machines in each group, and no warning',
    (_, stack) => {
      const { acls, groups, raw, warnings } = synth(stack);
      expect(Math.min(acls.length, groups.length)).toBeGreaterThan(0);
      expect(groups.filter(({ id }) => !JSON.stringify(machines(raw)).includes(id))).toEqual([]);
      expect(warnings).toEqual([]);
    },
  );

  test("all-in-one nodes carry one group, with the cloud provider's tag and all three roles' rules", () => {
    const { groups, rules, raw, warnings } = synth(allInOne);
    expect(groups.map(({ tags }) => tags)).toEqual([{ 'kubernetes.io/cluster/demo': 'owned' }]);
    expect(JSON.stringify(machines(raw))).toContain(groups[0].id);
    const inbound = rules.filter((rule) => rule.direction === 'in').map((rule) => rule.from!);
    expect(inbound.sort((a, b) => a - b)).toEqual([80, 443, 2379, 6443, 8472, 10250]);
    expect(warnings).toEqual([]);
  });
});
