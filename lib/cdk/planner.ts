import { join } from 'node:path';
import { Annotations, Aspects, attachCustomSynthesis, type IAspect, Stack, Stage, Token } from 'aws-cdk-lib';
import type { Construct, IConstruct } from 'constructs';
import { type FrameworkQueries, StackPlanner } from '../backend/stack-planner';
import type { Warning } from '../model/warnings';
import type { AclPlan, GroupPlan } from '../plan/types';
import { resourceLimitErrors } from './resource-limit';
import { writeAcl, writeGroup } from './resources';
import { cdkQueries } from './app-queries';

/** Before CDK's own aspects and the user's, which must find the planned resources in place. */
const ASPECT_PRIORITY = 10;

/** CDK has priorities from 2.172. Older ones need none: all aspects visit a stack before any visits what is in it. */
interface PrioritizedAspects {
  add(aspect: IAspect, options: { priority: number }): void;
}

export class CdkPlanner extends StackPlanner {
  public static of(construct: Construct): StackPlanner {
    const stack = Stack.of(construct);
    return StackPlanner.find(stack) ?? new CdkPlanner(stack);
  }

  private constructor(private readonly stack: Stack) {
    super(stack);
    const visit = (node: IConstruct): void => {
      if (node === stack) this.plan();
    };
    const aspects: PrioritizedAspects = Aspects.of(stack);
    aspects.add({ visit }, { priority: ASPECT_PRIORITY });
    this.node.addValidation({ validate: () => resourceLimitErrors(stack, this.writtenCount) });
    attachCustomSynthesis(this, {
      onSynthesize: ({ outdir }) =>
        this.saveFirewallFile({
          // A nested stack is named when it is deployed.
          name: Token.isUnresolved(stack.stackName) ? undefined : stack.stackName,
          templateOf: (each) => join(Stage.of(each)?.outdir ?? outdir, Stack.of(each).templateFile),
          resolve: (token, each) => Stack.of(each).resolve(token),
          // The rules of a nested stack name its own parameters, and not what the parent passes to them.
          stackToResolveIn: (home) => (stack.nested ? stack : home),
        }),
    });
  }

  protected frameworkQueries(): FrameworkQueries {
    return cdkQueries(this.stack);
  }

  protected writeGroup(plan: GroupPlan): IConstruct[] {
    return writeGroup(this, plan);
  }

  protected writeAcl(plan: AclPlan): IConstruct[] {
    return writeAcl(this, plan);
  }

  protected warn(construct: Construct, { id, text }: Warning): void {
    // CDK appends the id to the text.
    Annotations.of(construct).addWarningV2(id, text);
  }
}
