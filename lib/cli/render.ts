import { NOBODY } from '../analyze/placement';
import type { Cidr } from '../model/cidr';
import { fail, quote } from '../model/errors';
import { readCidr } from '../model/range-text';
import { ACM } from '../catalog/platforms/acm';
import { ACM_NAMESPACES } from '../catalog/platforms/acm/namespaces';
import { FIREWALLD_WITHOUT_SSH, renderFirewalld } from '../emit/firewalld';
import { type HostFirewall, hostFirewall } from '../emit/host-firewall';
import { renderNetworkPolicy } from '../emit/network-policy';
import { NFTABLES_WITHOUT_SSH, renderNftables } from '../emit/nftables';
import { Arguments, choose, type Outcome, splitList } from './arguments';
import { A_PLATFORM, chooseTable, forRoles, readRoles, readSubject, warningsOf } from './table';

const HOST_FLAGS = ['platform', 'for', 'role', 'trust', 'set'] as const;
const POLICY_FLAGS = ['platform', 'for', 'namespace'] as const;
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;

const TARGETS: Record<string, (words: readonly string[]) => Outcome> = {
  firewalld: (words) => renderHost(words, renderFirewalld, FIREWALLD_WITHOUT_SSH),
  nftables: (words) => renderHost(words, renderNftables, NFTABLES_WITHOUT_SSH),
  'network-policy': renderPolicy,
};

export function render(words: readonly string[]): Outcome {
  const args = new Arguments('render', words, [...new Set([...HOST_FLAGS, ...POLICY_FLAGS])]);
  return choose('render', args.subject(`one of: ${Object.keys(TARGETS).join(', ')}`), TARGETS)(words);
}

function renderHost(words: readonly string[], spell: (firewall: HostFirewall) => string, withoutSsh: string): Outcome {
  const args = new Arguments('render', words, HOST_FLAGS);
  const subject = readSubject(args.required('platform', A_PLATFORM));
  const role = args.required('for', `one of: ${subject.platform.roles.join(', ')}`);
  const table = chooseTable(forRoles(subject, [role]), args.settings('set'));
  const { roles } = table.platform;
  if (!roles.includes(role))
    fail('unknown-party', '--for', `${quote(role)} is no role of ${table.title}. Give one of: ${roles.join(', ')}.`);

  const places = [...readRoles(table, args.pairs('role'))].map(
    ([name, list]) => [name, rangesOf(`--role ${name}`, list)] as const,
  );
  const firewall = hostFirewall(
    table,
    role,
    new Map(places),
    rangesOf('--trust', splitList('--trust', args.all('trust'))),
  );
  const ssh = `${withoutSsh} Give --role sshClients=RANGES, or --role sshClients=${NOBODY} if that is meant.`;
  const isSshSettled = firewall.admitsSsh || places.some(([name]) => name === 'sshClients');
  const warnings = [...warningsOf(table), ...firewall.warnings, ...(isSshSettled ? [] : [ssh])];
  return { output: spell({ ...firewall, warnings }), warnings };
}

function rangesOf(where: string, words: readonly string[]): Cidr[] {
  return words
    .filter((word) => word !== NOBODY)
    .map((word) =>
      /^[\da-f:.]*[\d:]/i.test(word) && /[.:]/.test(word)
        ? readCidr(where, word)
        : fail(
            'bad-range',
            where,
            `${quote(word)} is no address range, and a host's firewall knows no groups. Give ranges such as 192.0.2.0/24.`,
          ),
    );
}

function renderPolicy(words: readonly string[]): Outcome {
  const args = new Arguments('render network-policy', words, POLICY_FLAGS);
  const subject = readSubject(args.required('platform', 'acm'));
  if (subject.platform !== ACM)
    fail('bad-argument', '--platform', `${quote(subject.name)} has no table of namespaces. Only acm has.`);
  // The table is the same in every edition, but a version that there is none for is refused as elsewhere.
  chooseTable(subject, new Map());
  const role = args.required('for', `one of: ${ACM.roles.join(', ')}`);
  const table = choose('--for', role, ACM_NAMESPACES);
  const namespace = args.optional('namespace') ?? table.namespace;
  if (!NAMESPACE.test(namespace)) {
    fail(
      'bad-argument',
      '--namespace',
      `${quote(namespace)} is no namespace's name. Give up to 63 lower-case letters, digits and -.`,
    );
  }
  return { output: renderNetworkPolicy(`${ACM.name}, ${role}`, { ...table, namespace }) };
}
