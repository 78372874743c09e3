import type { Option, Section } from '../../model/matrix';
import { combine, onlyWhen, replaceParties } from '../../model/sections';
import { CALICO } from './calico';
import { CILIUM } from './cilium';
import { BUNDLED_FLANNEL, FLANNEL } from './flannel';
import { Cni } from './props';

export type Plugins = Readonly<Record<Exclude<Cni, Cni.NONE>, Section>>;

/** Each plugin as its own project documents it. A distribution overrides those that it configures differently. */
export const PLUGINS: Plugins = {
  [Cni.CANAL]: BUNDLED_FLANNEL,
  [Cni.CALICO]: CALICO,
  [Cni.CILIUM]: CILIUM,
  [Cni.FLANNEL]: FLANNEL,
};

/**
 * The `cni` option and the options and rows that depend on it, for a cluster whose nodes have `roles`. A plugin's rows
 * may also name those roles directly.
 */
export function networkPlugins(
  roles: readonly string[],
  plugins: Plugins,
  unset: Pick<Option, 'defaultChoice' | 'ifUnset'>,
): Section {
  const all = combine(
    { options: [{ name: 'cni', choices: [...Object.keys(plugins), Cni.NONE], ...unset }] },
    ...Object.entries(plugins).map(([cni, section]) => onlyWhen({ cni }, section)),
  );
  const unchanged = [...roles, 'monitoringClients'].map((party) => [party, [party]]);
  return replaceParties(all, { ...Object.fromEntries(unchanged), nodes: roles });
}
