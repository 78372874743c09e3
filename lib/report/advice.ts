// What to do about a finding or an error, in the user's own notation: flags, or keys of a firewall file.
import type { PlacedParty } from '../analyze/placing/placed-firewall';
import type { Field } from '../files/field';
import { formatOf } from '../inventory/read-inventory';
import type { Cluster } from '../model/cluster';
import { unique } from '../model/collections';
import { labelOf } from '../model/firewall';
import type { DisabledFlow } from '../model/table';
import { shellWord } from '../model/shell-word';
import { howToResolve } from './unresolved';

/** `--role sshClients=192.0.2.0/24`, or `in prod, set sshClients to 192.0.2.0/24`. */
export function howToPlace({ cluster, name }: PlacedParty, where: string): string {
  return cluster.notation === 'flags'
    ? `--role ${shellWord(`${name}=${where}`)}`
    : `in ${cluster.path}, set ${name} to ${where}`;
}

/** For a party whose addresses are not known. `at` is in the file that has the rules. */
export function howToGiveAddresses(party: PlacedParty, at: Field): string {
  const advice = party.unresolvedRanges.map(({ name }) => {
    const home = party.subnets.find(({ subnet }) => subnet?.ranges.some((range) => range.name === name))?.subnet;
    // Any other is a variable of the firewall file, which --parameter sets whatever is checked.
    return home || party.cluster.notation === 'flags'
      ? howToResolve(name.text, home?.at ?? at)
      : `Give the value of ${name.text} with --parameter NAME=VALUE.`;
  });
  return advice.length > 0 ? unique(advice).join(' ') : howToAddSubnets([party]);
}

/** For a subnet whose range is not known. `at` is in the file that has its ACL. */
export function howToGiveSubnetRange(at: Field): string {
  const format = formatOf(at.document);
  const add = 'Add the output of aws ec2 describe-subnets';
  return format === 'dump' || format === 'show' ? `${add}.` : `${add}, or give --parameter NAME=VALUE.`;
}

export function howToAddSubnets(parties: readonly PlacedParty[]): string {
  const places = parties.map((party) => (party.cluster.notation === 'flags' ? `--role ${party.name}` : labelOf(party)));
  const what = parties[0].cluster.notation === 'flags' ? 'subnets or ranges' : 'subnets';
  return `Say where the instances are: add their ${what} to ${places.join(' and ')}.`;
}

/** `--set cni=cilium`, or `cni: cilium`. */
export function describeOptions({ notation }: Cluster, needs: DisabledFlow['needs']): string {
  const entries = Object.entries(needs);
  return notation === 'flags'
    ? entries.map(([name, value]) => `--set ${name}=${value}`).join(' ')
    : entries.map(([name, value]) => `${name}: ${value}`).join(' and ');
}
