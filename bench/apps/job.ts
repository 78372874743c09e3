import { readFileSync, writeFileSync } from 'node:fs';

/** What one run of an app is to do. */
export type Job =
  | { readonly kind: 'empty' }
  | { readonly kind: 'rancher'; readonly networkAcls: boolean }
  | { readonly kind: 'hub'; readonly spokes: string[]; readonly maxRanges?: number }
  | { readonly kind: 'byHand'; readonly resources: Resource[] };

/** One resource of a synthesized stack, with the props that its construct takes. */
export interface Resource {
  readonly type: string;
  readonly id: string;
  readonly props: object;
  readonly dependsOn?: string[];
}

export interface Usage {
  readonly cpuMs: number;
  readonly peakMb: number;
}

export const VPC_ID = 'vpc-0a1b2c3d';
/** In a `Resource`'s props, this and an `id` stand for that resource's ID. */
export const REFERENCE = '@';

const [jobFile, outdir, usageFile] = process.argv.slice(2);

/** Runs an app, and records what the whole process has cost, also if the app throws. */
export function measure(app: (job: Job, outdir: string) => void): void {
  process.on('exit', () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage: Usage = { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
    writeFileSync(usageFile, JSON.stringify(usage));
  });
  app(JSON.parse(readFileSync(jobFile, 'utf8')) as Job, outdir);
}

/** A resource's props, with the IDs of the resources made so far in place of references. */
export function linked<Props>({ props }: Resource, ids: ReadonlyMap<string, string>): Props {
  const link = (value: unknown): unknown =>
    typeof value === 'string' && value.startsWith(REFERENCE) ? ids.get(value.slice(1)) : value;
  return Object.fromEntries(Object.entries(props).map(([name, value]) => [name, link(value)])) as Props;
}
