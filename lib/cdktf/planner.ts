import { join } from 'node:path';
import type { Construct, IConstruct } from 'constructs';
import { type FrameworkQueries, StackPlanner } from '../backend/stack-planner';
import type { Warning } from '../model/warnings';
import type { AclPlan, GroupPlan } from '../plan/types';
import { Annotations, Aspects, AwsProvider, TerraformStack } from './framework';
import { writeAcl, writeGroup } from './resources';
import { cdktfQueries } from './app-queries';
import { resolveAsWritten } from './tokens';

export class CdktfPlanner extends StackPlanner {
  public static of(construct: Construct): StackPlanner {
    const stack = TerraformStack.of(construct);
    return StackPlanner.find(stack) ?? new CdktfPlanner(stack);
  }

  private constructor(private readonly stack: TerraformStack) {
    super(stack);

    // An app ties its stacks together while it prepares them, before any aspect runs. What comes later dangles.
    const prepareStack = stack.prepareStack.bind(stack);
    stack.prepareStack = (): void => {
      this.plan();
      prepareStack();
    };

    // CDKTF exports no hook for writing a further file.
    const { synthesizer } = stack;
    const synthesize = synthesizer.synthesize.bind(synthesizer);
    synthesizer.synthesize = (session): void => {
      synthesize(session);
      this.saveFirewallFile({
        templateOf: (each) =>
          join(session.outdir, session.manifest.forStack(TerraformStack.of(each)).synthesizedStackPath),
        resolve: (token, each) => resolveAsWritten(token, TerraformStack.of(each)),
        stackToResolveIn: (home) => home,
      });
    };

    // `Testing.synth` runs aspects alone, and a test may change the stack and synthesize it again.
    Aspects.of(stack).add({
      visit: (node) => {
        if (node !== stack) return;
        this.plan();
        this.expire();
      },
    });
  }

  protected frameworkQueries(): FrameworkQueries {
    return cdktfQueries(this.stack);
  }

  /** CDKTF insists on a provider block. An empty one takes region and credentials from the environment. */
  protected override writePrerequisites(): IConstruct[] {
    const hasProvider = this.stack.allProviders().some((provider) => provider.terraformResourceType === 'aws');
    return hasProvider ? [] : [new AwsProvider(this, 'aws')];
  }

  protected writeGroup(plan: GroupPlan): IConstruct[] {
    return writeGroup(this, plan);
  }

  protected writeAcl(plan: AclPlan): IConstruct[] {
    return writeAcl(this, plan);
  }

  protected warn(construct: Construct, { id, text }: Warning): void {
    Annotations.of(construct).addWarning(`${text} [acknowledge: ${id}]`);
  }
}
