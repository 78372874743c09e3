// The names of rendered resources and inputs. A new name replaces a deployed resource, so none of this may ever change.
import type { Cluster } from '../../model/cluster';
import { fail, quote } from '../../model/errors';
import { alphanumericName } from '../../model/firewall';
import { ALL_TRAFFIC, ANY, hasPorts, isIcmp, portRangeOf, type Traffic } from '../../model/traffic';
import { fingerprint } from '../../plan/identity';
import type { AclPlan, GroupRule, RulePeer } from '../../plan/types';
import type { GroupOutline } from './outline';
import type { Input, Reference, References } from './references';

/** How one language spells a name. */
export interface Spelling {
  join(words: readonly string[]): string;
  ofInput(input: Input): string;
}

/** Two of these and a port range have to fit a logical ID's 255 characters. */
const LONGEST_LABEL = 80;
/** The parts of a Terraform address that a reader can do without. A module's name stays, even if it is `data`. */
const ADDRESS_NOISE = /(?<=^|\.)(?:module\.([^.]+\.)|(?:aws_\w+|data|var)\.)|\.id$/g;

export const TERRAFORM_SPELLING: Spelling = {
  join: terraformName,
  ofInput: ({ name, isVariable }) =>
    terraformName(isVariable ? inAscii([name.replace(/^var\./, '')]) : [...inAscii([withoutNoise(name)]), 'group_id']),
};

export const CLOUDFORMATION_SPELLING: Spelling = {
  join: (words) => words.map(wordOfLogicalId).join(''),
  ofInput: ({ name }) => alphanumericName(name),
};

/** Every name comes from content alone. Two things that get the same one are refused, and never numbered. */
export class Names {
  private readonly holders = new Map<string, string>();

  public constructor(
    private readonly references: References,
    public readonly spelling: Spelling,
  ) {}

  /** `prod_server`. */
  public ofGroup({ plan }: GroupOutline, ...suffix: string[]): string {
    return this.spelling.join([...this.labelOf(plan.id.text, 'group'), ...suffix]);
  }

  /** `prod_server_tcp_6443_from_prod_agent`. */
  public ofRule(group: GroupOutline, { direction, traffic, peer }: GroupRule): string {
    return this.ofGroup(group, ...wordsOf(traffic), direction === 'in' ? 'from' : 'to', ...this.labelOfPeer(peer));
  }

  public ofAcl({ subnetId }: AclPlan, ...suffix: string[]): string {
    return this.spelling.join([...this.labelOf(subnetId.text, 'subnet'), ...suffix]);
  }

  /** `prod_tags`. */
  public ofCluster({ path }: Cluster, ...suffix: string[]): string {
    return this.spelling.join([...inAscii([path]), ...suffix]);
  }

  /** Gives the name to `holder`, which says what that is in the firewall file's words. */
  public claim(name: string, holder: string, clusterPath: string): string {
    const other = this.holders.get(name);
    if (other !== undefined) {
      const problem = `${holder} and ${other} would both be called ${quote(name)}.`;
      const wayOut =
        'Rename a cluster or a variable, so that the two differ in more than punctuation, case or accents.';
      fail('duplicate-name', clusterPath, `${problem} ${wayOut}`);
    }
    this.holders.set(name, holder);
    return name;
  }

  private labelOfPeer(peer: RulePeer): string[] {
    const isAnywhere = 'cidr' in peer && peer.cidr?.prefix === 0;
    if (isAnywhere) return peer.kind === 'ipv4' ? ['anywhere'] : ['anywhere', 'ipv6'];
    return this.labelOf(peer.text, peer.kind);
  }

  private labelOf(text: string, kind: RulePeer['kind'] | 'subnet'): string[] {
    const words = inAscii(wordsOfReference(this.references.to(text, kind)));
    const whole = words.join(' ');
    return whole.length <= LONGEST_LABEL ? words : [whole.slice(0, LONGEST_LABEL), fingerprint(whole)];
  }
}

function terraformName(words: readonly string[]): string {
  return words
    .join('_')
    .replace(/\["?([^[\]]*?)"?\]/g, '_$1')
    .replace(/[^\w-]/g, '_')
    .replace(/^[\d-]/, '_$&');
}

function wordOfLogicalId(word: string): string {
  if (/^\d+-\d+$/.test(word)) return word.replace('-', 'to');
  // An x keeps 10.1.10.0 and 10.11.0.0 apart.
  return /^[\da-f.:]+\/\d+$/.test(word) ? word.replace(/\W/g, 'x') : alphanumericName(`_${word}`);
}

/** Accents are dropped. Other letters that neither language takes leave a hash, so that such names stay apart. */
function inAscii(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    const plain = word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
    const ascii = plain.replace(/[^ -~]/g, '');
    return ascii === plain ? [plain] : [ascii, fingerprint(plain)].filter(Boolean);
  });
}

function withoutNoise(address: string): string {
  return address.replace(ADDRESS_NOISE, '$1');
}

function wordsOfReference(reference: Reference): string[] {
  if (reference.to === 'text') return [reference.text];
  if (reference.to === 'input') return [withoutNoise(reference.input.name)];
  return [reference.group.cluster.path, reference.group.spec?.role ?? ''];
}

function wordsOf(traffic: Traffic): string[] {
  const { protocol, fromPort, toPort } = traffic;
  if (hasPorts(traffic)) return [protocol, portRangeOf(traffic)];
  if (!isIcmp(traffic)) return protocol === ALL_TRAFFIC.protocol ? ['all'] : ['protocol', protocol];
  const part = (word: string, number?: number): string[] => (number === ANY ? [] : [word, String(number)]);
  return [protocol, ...part('type', fromPort), ...part('code', toPort)];
}
