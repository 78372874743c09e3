// The commands that need only the vendors' tables.
export { HELP } from './help';
export { ports } from './ports';
