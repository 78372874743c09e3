import type { Option, Section } from '../../model/matrix';
import { combine, onlyWhen, recast } from '../../model/sections';
import { CALICO } from './calico';
import { CILIUM } from './cilium';
import { BUNDLED_FLANNEL, FLANNEL } from './flannel';
import { Cni } from './props';

export type Plugins = Readonly<Record<Exclude<Cni, Cni.NONE>, Section>>;

/** Each plugin as its makers document it. A distribution replaces those that it sets up differently. */
export const PLUGINS: Plugins = {
  [Cni.CANAL]: BUNDLED_FLANNEL,
  [Cni.CALICO]: CALICO,
  [Cni.CILIUM]: CILIUM,
  [Cni.FLANNEL]: FLANNEL,
};

/** The `cni` option and all that depends on it, for a cluster made of `roles`. A plugin's rows may name those too. */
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
  return recast(all, { ...Object.fromEntries(unchanged), nodes: roles });
}
