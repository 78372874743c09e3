import type { Cluster } from '../model/cluster';
import type { Platform } from '../model/matrix';
import type { CommonOptions } from '../model/props';
import { declare, type DeclareContext } from './read-cluster';
import { declareMatrix } from './matrix';

/** Where a construct's rows come from. */
export type Table = Platform | 'matrix prop';

export function declareRules(table: Table, props: CommonOptions, context: DeclareContext): Cluster {
  return table === 'matrix prop' ? declareMatrix(props, context) : declare(table, props, context);
}
