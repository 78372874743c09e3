// The lists that table-driven tests iterate. They come from the library's registry, so none can miss a new platform.
import { PLATFORMS } from '../../lib/catalog';
import { type Platform, titleOf } from '../../lib/model/matrix';

/** Each vendor's platform, by the name of its construct. */
export const PLATFORM_OF: Record<string, Platform> = Object.fromEntries(
  Object.values(PLATFORMS).map((platform) => [platform.construct, platform]),
);

/** What a firewall file calls each construct's platform. */
export const PLATFORM_NAME_OF: Record<string, string> = Object.fromEntries(
  Object.entries(PLATFORMS).map(([name, { construct }]) => [construct, name]),
);

export const CONSTRUCTS = [...Object.keys(PLATFORM_OF), 'MatrixRules'];

export const EDITIONS = Object.entries(PLATFORMS).flatMap(([key, platform]) =>
  platform.editions.map((edition) => ({ name: `${key}: ${titleOf(platform, edition)}`, platform, edition })),
);

export { ownRolesOf } from '../../lib/model/table';
