import type { Citation } from '../model/matrix';
import { Ports } from '../model/ports';

export const DOCKER_TLS = Ports.tcp(2376);
export const FLANNEL_VXLAN = Ports.udp(8472);

export const REQUIREMENTS_PAGE = 'https://rancher.com/docs/rancher/v2.x/en/installation/requirements/';

export function rancher20(section: string): Citation {
  return { title: `Rancher 2.0 node requirements, ${section}`, url: REQUIREMENTS_PAGE };
}
