import { engineViolations, violations } from './aws-limits';
import { entryLine, type Firewall, ruleLine } from './firewall';

export interface Output extends Firewall {
  /** The template or the Terraform configuration. For `core`, the groups, rules and ACLs as plain data. */
  raw: any;
  /** The app's output folder, and the file of `raw` in it. `core` writes neither. */
  folder?: string;
  file?: string;
  /** The rules as sorted `ruleLine`s. */
  lines: string[];
  warnings: string[];
  warningIds: string[];
  warning(id: string): string | undefined;
  /** One subnet's entries as sorted `entryLine`s. */
  aclLines(subnet: string): string[];
}

/** A stack, and ways to fill it that are the same in each framework. */
export interface Fixture {
  stack: any;
  /** Adds a VPC, and gives the prop that names it. */
  vpc(name?: string): object;
  /** A subnet of the latest VPC. */
  subnet(name: string, cidr: string, ipv6Cidr?: string): any;
  /** A user's group with closed outbound. */
  group(name: string): any;
  /** Gives a group the name that it goes by in the output. */
  rename(group: any, name: string): void;
  /** A string that is known only at deployment. */
  parameter(name: string): string;
  listParameter(name: string): string[];
  lazy(text: string): string;
  natGateway(subnet: any): void;
  ownAcl(subnet: any): void;
  /** A standalone inbound TCP rule. */
  ownRule(name: string, group: any, port: number, cidr: string): any;
  /** Another stack of the same app. */
  sibling(name: string): Fixture;
  synth(): Output;
}

export interface Framework {
  name: string;
  lib: any;
  /** A stack named `Test`, with nothing in it. */
  emptyStack(): Fixture;
}

/** Every synthesis in every test is held to EC2's rules here. */
export function outputOf(raw: any, firewall: Firewall, allWarnings: string[]): Output {
  expect([...violations(firewall), ...engineViolations(raw)]).toEqual([]);
  const warnings = allWarnings.filter((text) => text.includes('cluster-firewall:'));
  return {
    ...firewall,
    raw,
    lines: firewall.rules.map(ruleLine).sort(),
    warnings,
    warningIds: warnings.map((text) => /cluster-firewall:([\w-]+)/.exec(text)![1]).sort(),
    warning: (id) => warnings.find((text) => text.includes(`cluster-firewall:${id}`)),
    aclLines: (subnet) =>
      firewall.acls
        .find((acl) => acl.subnet === subnet)!
        .entries.map(entryLine)
        .sort(),
  };
}

/** Synthesizes one construct, `Test/Rules`, in a stack with one VPC. */
export function synthOne(framework: Framework, construct: string, props: object | ((fixture: Fixture) => object) = {}) {
  const fixture = framework.emptyStack();
  fixture.vpc();
  const rules = new framework.lib[construct](
    fixture.stack,
    'Rules',
    typeof props === 'function' ? props(fixture) : props,
  );
  return { ...fixture.synth(), construct: rules };
}
