// Exit status 0 is a proof, and every finding is true: `check` against an evaluator that sends single packets.
import fc from 'fast-check';
import { runs } from '../programs';
import { auditCase, describedIn, runCheck, worldIn, writtenAs } from './cases';
import { Judgement, witnessLine } from './compare';
import { flagsFor } from './descriptions';
import { Evaluator } from './evaluator';
import { isBalancer, rolesOf } from './world';

/** With its bias, fast-check would give most early cases the first and last choices. */
const evenRuns = (count: number) => ({ ...runs(count), unbiased: true });
const TIMEOUT = 120_000 * runs(1).numRuns;

test(
  'check and the evaluator agree both ways, in every format',
  () => {
    const verdicts: string[][] = [];
    const agrees = fc.property(auditCase, (each) => {
      const world = worldIn(each);
      const judgement = new Judgement(world);
      const written = writtenAs(world, each);
      const { status, messages, findings } = runCheck(written, describedIn(world, written, each));
      const wrong = status === 2 ? [messages] : judgement.disagreements(findings, written);
      expect({ wrong, status }).toEqual({ wrong: [], status: findings.length > 0 ? 1 : 0 });
      verdicts.push(judgement.kinds);
    });
    fc.assert(agrees, evenRuns(200));

    const shareOf = (isWanted: (kinds: string[]) => boolean) => verdicts.filter(isWanted).length / verdicts.length;
    expect(shareOf((kinds) => kinds.length === 0)).toBeGreaterThan(0.2);
    expect(shareOf((kinds) => kinds.includes('missing'))).toBeGreaterThan(0.1);
    expect(shareOf((kinds) => kinds.includes('excess'))).toBeGreaterThan(0.2);
  },
  TIMEOUT,
);

test(
  'no guess excuses what the internet reaches, but for ingress',
  () => {
    const exposedCase = auditCase.filter((each) => new Evaluator(worldIn(each)).exposed().length > 0);
    const isReported = fc.property(exposedCase, (each) => {
      const world = worldIn(each);
      const written = writtenAs(world, each);
      const { findings } = runCheck(written, flagsFor(world.cluster, written, rolesOf(world.cluster)));
      const exposed = new Evaluator(world).exposed();
      // No file shows a balancer's listeners, so what it passes on may be unknown.
      const mayBeUnknown = written.isVague || exposed.every(({ near }) => isBalancer(near.machine!));
      const isSaid = findings.some(({ kind, openToWorld }) => openToWorld || (mayBeUnknown && kind === 'unknown'));
      expect(isSaid ? [] : exposed.map(witnessLine)).toEqual([]);
    });
    fc.assert(isReported, evenRuns(40));
  },
  TIMEOUT,
);
