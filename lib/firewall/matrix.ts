import type { Cluster } from '../model/cluster';
import { fail } from '../model/errors';
import type { MatrixOptions } from '../catalog/user-matrix';
import { declare, type DeclareContext } from './read-cluster';
import { partyNamesOf, type readInputs } from './inputs';
import { readMatrix } from './read-matrix';
import { readGiven, refuseUnknownKeys } from './values';

/** Declares a user's matrix, whose parties and options are in maps so that no name can clash with a prop's. */
export function declareMatrix(props: Partial<MatrixOptions>, context: DeclareContext): Cluster {
  if (props.matrix === undefined)
    fail('bad-matrix', context.path, 'matrix is not set. Give your roles and flows there.');
  const platform = readMatrix(`${context.path}: matrix`, props.matrix, context.syntax);
  const readMaps: typeof readInputs = (path, _, { editions: [edition], otherProps }) => {
    const { parties = {}, options = {}, sshClients } = props;
    const partyNames = partyNamesOf(platform, edition).filter((name) => name !== 'sshClients');
    const optionNames = edition.options.map(({ name }) => name);
    refuseUnknownKeys(path, props, [...otherProps, 'matrix', 'parties', 'options', 'sshClients'], 'a matrix');
    refuseUnknownKeys(`${path}: parties`, parties, partyNames, platform.name);
    refuseUnknownKeys(`${path}: options`, options, optionNames, platform.name);
    return new Map([parties, options, { sshClients }].flatMap((each) => readGiven(path, each)));
  };
  return declare(platform, props, { ...context, readInputs: readMaps });
}
