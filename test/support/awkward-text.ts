// A firewall with text that HCL or YAML would take for something else, wherever a user can write text.
import type { Firewall } from './firewall';

export const AWKWARD_TEXTS = [
  ...['${var.vpc_id}', '$${a}', '$$${a}', '%{ if true }', '%%{a}', '$', '"', "'", '\\', '\\n', '\\${a}', '"${"'],
  ...[
    'one\ntwo',
    'one\r\ntwo\n',
    '\n  # indented\n\n',
    '\ttab',
    ' padded ',
    '\b\f\u0001\u007f',
    'a\u0085b\u2028c\u202ed',
  ],
  ...[
    'Zürich 生产 🙂',
    '# not a comment',
    '/* nor this',
    '<<EOT',
    '{{a}}',
    '!Ref Vpc',
    '*a',
    '&a',
    '- a',
    'a: b',
    '---',
  ],
  ...[
    'on',
    'No',
    'y',
    '~',
    'null',
    '012',
    '0x1f',
    '1_000',
    '1e3',
    '1:30',
    '.inf',
    '2001-02-03',
    '=',
    '<<',
    '__proto__',
  ],
];
/** CloudFormation's schema allows no line end in a key. */
export const AWKWARD_TAGS = Object.fromEntries(AWKWARD_TEXTS.map((text) => [text.replace(/\n/g, '|'), text]));

/** EC2 takes fewer characters in these. */
export const AWKWARD_GROUP = { securityGroupName: '012', description: '${a} $${b} {{c}} #d: [e], &f *g !h' };
/** Each is what EC2 takes of the purpose before it. */
export const AWKWARD_PURPOSES = {
  '${var.vpc_id} $${a}': '${var.vpc_id} $${a}',
  '%{ if true }': '{ if true }',
  'one\n}\nresource "a" "b" {\\': 'one } resource a b {',
  '{{resolve:ssm:secret}}': '{ {resolve:ssm:secret}}',
  'Zürich 生产': 'Zurich',
  on: 'on',
  '012': '012',
};
export const AWKWARD_NAMES = ['${a} %{b} "c" \\', 'one\n}\ntwo: #', '{{resolve:ssm:secret}}', '生产', 'on', '012'];

const matrixOf = (role: string) => ({
  name: 'Service',
  roles: role,
  flows: [{ sources: role, destinations: role, ports: 'tcp 443', purpose: 'Peers', citation: 'One\n}\ntwo: #' }],
});

export const AWKWARD_FIREWALL = {
  formatVersion: 1,
  clusters: {
    tagged: {
      matrix: matrixOf('web'),
      tags: AWKWARD_TAGS,
      networkAcls: true,
      parties: { web: { subnet: '$no', cidr: '10.0.0.0/24' } },
      extraFlows: Object.keys(AWKWARD_PURPOSES).map((purpose, at) => ({
        source: '192.0.2.0/24',
        destination: 'web',
        ports: `udp ${at * 2 + 1}`,
        purpose,
      })),
    },
    named: { platform: 'rancher-nodes', version: '2.15', ...AWKWARD_GROUP },
    ...Object.fromEntries(AWKWARD_NAMES.map((name, at) => [name, { matrix: matrixOf(`role${at}`) }])),
  },
};

/** The users' text in a firewall that was read back from rendered output. */
export function expectAwkwardText({ groups, rules, acls }: Firewall) {
  const tagged = groups.find(({ tags }) => 'on' in tags);
  expect(new Map(Object.entries(tagged!.tags))).toEqual(
    new Map([...Object.entries(AWKWARD_TAGS), ['cluster-firewall:role', 'web']]),
  );
  expect(new Map(Object.entries(acls[0].tags))).toEqual(new Map(Object.entries(AWKWARD_TAGS)));
  const { securityGroupName: groupName, description } = AWKWARD_GROUP;
  expect(groups).toContainEqual(expect.objectContaining({ groupName, description }));
  const extra = rules.filter(({ peer }) => peer === '192.0.2.0/24').sort((a, b) => a.from! - b.from!);
  expect(extra.map((rule) => rule.description)).toEqual(Object.values(AWKWARD_PURPOSES));
}
