// The flows inside the two Kubernetes clusters: the one that Rancher runs on, and the one that it manages.
import type { Citation, Option, Row, Section } from '../../../model/matrix';
import { combine, defaultRowsOf, onlyWhen, replaceParties, withConstantOption } from '../../../model/sections';
import { among, HTTPS, INGRESS_NGINX_HEALTH, KUBERNETES_API_PORT, oneOf, table, type UncitedRow } from '../../common';
import { FELIX_HEALTH } from '../../plugins/calico';
import type { Cni } from '../../plugins/props';
import { k3sTable } from '../k3s';
import { rke2Table } from '../rke2';
import { allInOne, CONTROL_PLANE, INGRESS_WEBHOOK, NODES, SERVER, WORKER } from './common';
import { OWNS_SERVER } from './manager';
import { Distribution } from './props';
import { rkeTable } from './rke';

type WithTable = Exclude<Distribution, Distribution.NONE>;

/** The default of `serverDistribution`: Rancher's own cluster is set up like the managed one. */
const SAME = 'same';

const LOCAL_AGENTS = { ...among(SERVER), ports: [HTTPS], purpose: 'Local agents report to Rancher' };

/** `onServer` is what Rancher's page adds for its own cluster. */
const DISTRIBUTIONS: Record<WithTable, { readonly build: () => Section; readonly onServer: readonly UncitedRow[] }> = {
  [Distribution.RKE2]: { build: rke2Table, onServer: [] },
  [Distribution.K3S]: { build: k3sUnderRancher, onServer: [LOCAL_AGENTS] },
  [Distribution.RKE]: {
    build: rkeTable,
    onServer: [
      LOCAL_AGENTS,
      { ...among(SERVER), ports: [INGRESS_WEBHOOK], purpose: 'Admission webhook of the ingress controller' },
      {
        ...among(SERVER),
        ports: [FELIX_HEALTH, INGRESS_NGINX_HEALTH],
        purpose: 'Health probes of the network plugin and the ingress controller',
      },
    ],
  },
};

const unchanged = (...parties: string[]): Record<string, string[]> =>
  Object.fromEntries(parties.map((each) => [each, [each]]));

/** The parties of the distributions' tables that each cluster keeps. */
const IN_MANAGED_CLUSTER = {
  ...unchanged(...NODES, 'apiLoadBalancer', 'monitoringClients', 'pods'),
  server: ['etcd', ...CONTROL_PLANE],
  agent: WORKER,
};
const IN_RANCHERS_CLUSTER = {
  ...unchanged('monitoringClients', 'pods'),
  ...Object.fromEntries(['server', 'agent', ...NODES].map((role) => [role, SERVER])),
};

/** Rancher sets K3s up with embedded etcd, and its API on the usual port. */
function k3sUnderRancher(): Section {
  const withEtcd = withConstantOption(withConstantOption(k3sTable(), 'embeddedEtcd', true), 'datastorePort');
  return withConstantOption(withEtcd, 'apiPort', KUBERNETES_API_PORT);
}

/** `alsoWith` is a further value of `distribution` that turns on the rows of every distribution. */
export function distributionTables(names: readonly WithTable[], serverPage: Citation, ...alsoWith: string[]): Section {
  return combine(
    {
      options: [
        {
          ...oneOf('serverDistribution', SAME, ...names, Distribution.NONE),
          when: OWNS_SERVER,
          enumName: 'Distribution',
          hasUnnamedDefault: true,
        },
      ],
      clusters: [
        { ...allInOne(SERVER), when: { serverDistribution: SAME } },
        {
          ...allInOne(SERVER),
          when: { serverDistribution: names },
          cniOption: 'serverCni',
          distributionOption: 'serverDistribution',
        },
      ],
    },
    ...names.flatMap((name) => {
      const section = DISTRIBUTIONS[name].build();
      const onServer = table(serverPage, DISTRIBUTIONS[name].onServer);
      const ranchersOwn = { ...section, rows: [...replaceParties(section.rows, IN_RANCHERS_CLUSTER), ...onServer] };
      const distribution = [name, ...alsoWith];
      return [
        onlyWhen({ distribution }, { ...section, rows: replaceParties(section.rows, IN_MANAGED_CLUSTER) }),
        onlyWhen({ distribution, serverDistribution: SAME }, { rows: ranchersOwn.rows }),
        onlyWhen({ serverDistribution: name }, withServerCniAlone(ranchersOwn)),
      ];
    }),
  );
}

/** Renames the `cni` option, and gives every other option its default. */
function withServerCniAlone({ options, rows }: Section): Partial<Section> {
  const cni = options.find(({ name }) => name === 'cni') as Option;
  const rowsWith = (plugin: Cni | undefined): readonly Row[] => {
    const isForIt = ({ when }: Option | Row): boolean => when?.cni === plugin;
    const part = { options: options.filter(isForIt), rows: rows.filter(isForIt), errata: [] };
    return defaultRowsOf(withConstantOption(part, 'cni', plugin));
  };
  const ofPlugins = (cni.choices as Cni[]).flatMap((serverCni) =>
    rowsWith(serverCni).map((row) => ({ ...row, when: { serverCni } })),
  );
  return { options: [{ ...cni, name: 'serverCni', enumName: 'Cni' }], rows: [...rowsWith(undefined), ...ofPlugins] };
}
