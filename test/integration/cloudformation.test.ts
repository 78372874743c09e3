import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { AcmHubStack } from '../../examples/cdk/acm-hub';
import { AcmSpokeStack } from '../../examples/cdk/acm-spoke';
import { OpenShiftStack } from '../../examples/cdk/openshift';
import { RancherStack } from '../../examples/cdk/rancher';
import { RancherAllInOneStack } from '../../examples/cdk/rancher-all-in-one';
import { RancherNodesSecurityGroup } from '../../lib';
import { readJson, ROOT } from '../../scripts/project';
import { cdk, synthCdk } from '../support/cdk';
import { runTool } from './support/tools';
import { scratch } from '../support/scratch';

const EXAMPLES = join(ROOT, 'cdk.out');
const TEMPLATES = readdirSync(EXAMPLES).filter((name) => name.endsWith('.template.json'));

/** The launcher in cfn-lint's package is broken. It fails on a warning as it does on an error. */
const cfnLint = (file: string) => runTool('python', ['-c', 'from cfnlint.runner import main; main()', file]);

describe('cfn-lint', () => {
  test.each(TEMPLATES)('has nothing to say of %s', async (name) => {
    expect(await cfnLint(join(EXAMPLES, name))).toBe('');
  });

  test('does find a bad range in one of our rules', async () => {
    const broken = join(scratch, 'broken.json');
    writeFileSync(
      broken,
      readFileSync(join(EXAMPLES, 'AcmHub.template.json'), 'utf8').replaceAll('10.20.0.0/16', '10.20.0.0/99'),
    );
    await expect(cfnLint(broken)).rejects.toThrow(/^E\d+ .*10\.20\.0\.0\/99/m);
  });
});

describe('cdk-nag', () => {
  const findings = (stack) => {
    synthCdk(stack);
    const { violations } = new AwsSolutionsChecks().validateScope(stack);
    return [...new Set(violations.map(({ severity, ruleName }) => `${severity} ${ruleName}`))];
  };

  test("and CDK's own validator find nothing in the examples that their app does not acknowledge", () => {
    const { pluginReports } = readJson<any>(EXAMPLES, 'validation-report.json');
    expect(pluginReports.flatMap(({ violations }) => violations)).toEqual([]);
  });

  test.each<[string, any, string[]]>([
    ['Rancher', RancherStack, ['error AwsSolutions-ELB2']],
    ['all-in-one', RancherAllInOneStack, []],
    ['OpenShift', OpenShiftStack, ['error AwsSolutions-ELB2', 'warning AwsSolutions-VPC3']],
    ['hub', AcmHubStack, []],
    ['spoke', AcmSpokeStack, []],
  ])(
    "without those acknowledgements, notes only the ACLs and the balancers' logs of the %s example",
    (_, Example, expected) => {
      expect(findings(new Example(new App(), 'Example', '10.20.0.0/16')).sort()).toEqual(expected);
    },
  );

  test("reads our rules, and objects to the vendor's group that is open to the world", () => {
    const { stack } = cdk.emptyStack();
    new RancherNodesSecurityGroup(stack);
    expect(findings(stack)).toEqual(['error AwsSolutions-EC23']);
  });
});
