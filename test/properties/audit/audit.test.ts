// Exit status 0 is a proof, and every finding is true: `check` against an evaluator that sends single packets.
import fc from 'fast-check';
import { runs } from '../programs';
import { auditCase, type Case, describedIn, runCheck, worldIn, writtenAs } from './cases';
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

describe('no guess excuses what the internet reaches, but for ingress', () => {
  const exposedIn = (each: Case) => new Evaluator(worldIn(each)).exposed();
  const exposedCase = auditCase.filter((each) => exposedIn(each).length > 0);

  test(
    'with only the roles given',
    () => {
      const isReported = fc.property(exposedCase, (each) => {
        const [world, exposed] = [worldIn(each), exposedIn(each)];
        const written = writtenAs(world, each);
        const { findings } = runCheck(written, flagsFor(world.cluster, written, rolesOf(world.cluster)));
        // No file shows a balancer's listeners, so what it passes on may be unknown.
        const mayBeUnknown = written.isVague || exposed.every(({ near }) => isBalancer(near.machine!));
        const isSaid = findings.some(({ kind, openToWorld }) => openToWorld || (mayBeUnknown && kind === 'unknown'));
        expect(isSaid ? [] : exposed.map(witnessLine)).toEqual([]);
      });
      fc.assert(isReported, evenRuns(30));
    },
    TIMEOUT,
  );

  test(
    'with no flag',
    () => {
      const fails = fc.property(exposedCase, (each) => {
        const { status, messages } = runCheck(writtenAs(worldIn(each), each), []);
        expect(status === 0 ? exposedIn(each).map(witnessLine) : []).toEqual([]);
        if (status === 2) expect(messages).toContain('[cluster-firewall:undecided]');
      });
      fc.assert(fails, evenRuns(20));
    },
    TIMEOUT,
  );
});
