// jsii knows no optional peers, and Construct Hub labels a package by its peers. So each framework has a package.
import { join } from 'node:path';
import { MANIFEST, RELEASE, ROOT } from '../project';

export interface Package {
  readonly name: string;
  readonly framework: string;
  readonly keywords: readonly string[];
  /** Under `lib/`, without the extension. */
  readonly entry: string;
  /** Under `lib/`: what belongs to the other back end. */
  readonly without: readonly string[];
  /** Each range is a caret and the oldest version that works. */
  readonly peers: Record<string, string>;
  /** Its page in `docs/`, from which its README is made. */
  readonly guide: string;
  /** Makes source that was written for the back end fit this package's framework. */
  readonly adapt: (source: string) => string;
}

export const CDK: Package = {
  name: MANIFEST.name,
  framework: 'AWS CDK',
  keywords: ['aws-cdk', 'awscdk', 'cdk', 'cloudformation'],
  entry: 'index',
  without: ['cdktf'],
  peers: MANIFEST.peerDependencies,
  guide: 'start-cdk.md',
  adapt: (source) => source,
};

export const CDKTF: Package = {
  name: `${MANIFEST.name}-cdktf`,
  framework: 'CDKTF',
  keywords: ['cdktf', 'terraform'],
  entry: 'cdktf/index',
  without: ['cdk', 'index.ts'],
  peers: { cdktf: '^0.21.0', '@cdktf/provider-aws': '^21.0.0', constructs: '^10.4.2' },
  guide: 'start-cdktf.md',
  adapt: (source) => source,
};

export const CDKTN: Package = {
  ...CDKTF,
  name: `${MANIFEST.name}-cdktn`,
  framework: 'CDK Terrain',
  keywords: ['cdktn', 'cdktf', 'terraform'],
  peers: { cdktn: '^0.24.0', '@cdktn/provider-aws': '^25.5.0', constructs: '^10.6.0' },
  guide: 'start-cdktn.md',
  adapt: (source) => source.replaceAll("'cdktf'", "'cdktn'").replaceAll("'@cdktf/", "'@cdktn/"),
};

export const PACKAGES = [CDK, CDKTF, CDKTN];

export function oldestPeers({ peers }: Package): Record<string, string> {
  return Object.fromEntries(Object.entries(peers).map(([peer, range]) => [peer, range.replace('^', '')]));
}

/** Where the package is put together. */
export function stageOf({ name }: Package): string {
  return join(ROOT, 'build/packages', name);
}

export function tarballOf({ name }: Package): string {
  return join(RELEASE, `${name}-${MANIFEST.version}.tgz`);
}
