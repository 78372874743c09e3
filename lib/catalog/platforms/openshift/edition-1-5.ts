import type { Edition } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { among, errata, flags, HTTPS_PORT, KUBERNETES_API_PORT, sshRow, table } from '../../common';
import { MACHINES, MASTER, OUTSIDE_PARTIES } from './common';
import { errataBefore4, INSTALLER_API_PORT, MIDDLE_EDITION, OPTIONS_BEFORE_4, rowsBefore4 } from './rows-before-4';

const PAGE = {
  title: 'OpenShift Origin 1.5 prerequisites, required ports',
  url: 'https://docs.openshift.org/1.5/install_config/install/prerequisites.html',
};
const INSTALLER = 'https://github.com/openshift/openshift-ansible/tree/ffc08b95e3cdc9490ed599558dfc9fcbd0f791d1/roles';

const API_PORTS = [HTTPS_PORT, KUBERNETES_API_PORT, INSTALLER_API_PORT];

const ROWS = table(PAGE, [
  ...rowsBefore4({
    apiPorts: API_PORTS,
    installer: INSTALLER,
    errata: {
      installerApi: {
        note: 'The table prints "443 or 6443". The editions before and after it, and the installer, have 8443.',
        evidence: MIDDLE_EDITION,
      },
      fromOutside: { note: 'The table stops at traffic inside the cluster.', evidence: MIDDLE_EDITION },
    },
  }),
  { ...among(MASTER), ports: [Ports.tcp(4001)], purpose: 'Embedded etcd', when: { embeddedEtcd: true } },
]);

export const ORIGIN_1_5: Edition = {
  version: '1.5',
  outsideParties: OUTSIDE_PARTIES,
  options: [{ name: 'apiPort', choices: API_PORTS }, ...OPTIONS_BEFORE_4, ...flags('embeddedEtcd')],
  rows: [...ROWS, sshRow(MACHINES)],
  errata: [
    ...errataBefore4(INSTALLER),
    ...errata(
      MIDDLE_EDITION,
      'Rows marked "(L)" are those that a lone master needs. Several masters need them between each other too.',
      "Our copy of the table ends with two firewall commands that trust a site's pod and service ranges. No other edition has them, and they make no rule in AWS.",
      'An earlier edition has a Fluentd port on the masters. It stays closed.',
    ),
  ],
};
