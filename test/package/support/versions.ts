// Which versions of other projects the tarballs are tried with.
import { CDKTN, oldestPeers, type Package } from '../../../scripts/packages/list';
import { MANIFEST } from '../../../scripts/project';

/** `npm run test:newest` sets it. Otherwise all versions are exact, so another project's release changes nothing. */
const IS_NEWEST = process.env.NEWEST_FRAMEWORKS === 'true';

export const WHICH_VERSIONS = IS_NEWEST ? 'newest' : 'pinned';

/** CDK Terrain is not in the lock file, and its guide asks for an older `constructs` than the lock file has. */
const CDKTN_VERSIONS = { ...oldestPeers(CDKTN), constructs: '10.7.0' };

function pinnedVersion(name: string, pack: Package): string {
  const version = { ...MANIFEST.devDependencies, ...(pack === CDKTN && CDKTN_VERSIONS) }[name];
  if (version === undefined) throw new Error(`${name} has no pinned version. Add it to devDependencies.`);
  return version;
}

/** The versions of a package's peers. The newest are those that its peer ranges allow. */
export function peersOf(pack: Package): Record<string, string> {
  if (IS_NEWEST) return pack.peers;
  return Object.fromEntries(Object.keys(pack.peers).map((name) => [name, pinnedVersion(name, pack)]));
}

/** A guide's script, with an exact version for each package that it installs from the registry. */
export function withPinnedInstalls(script: string, pack: Package): string {
  if (IS_NEWEST) return script;
  const pin = (word: string) => {
    if (/^[.-]/.test(word)) return word;
    const [, name, wanted] = /^(@?[^@]+)(?:@(.*))?$/.exec(word)!;
    const version = pinnedVersion(name, pack);
    if (wanted && !`${version}.`.startsWith(`${wanted}.`)) {
      throw new Error(`${pack.guide} installs ${word}, but the pinned version is ${version}.`);
    }
    return `${name}@${version}`;
  };
  return script.replace(/(?<=^npm install ).*/gm, (words) => words.split(' ').map(pin).join(' '));
}
