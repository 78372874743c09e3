import { dump, PLACED } from '../support/by-hand';
import { checked, findingsOf } from '../support/command';

const [WEB, DB] = ['10.0.0.0/24', '10.0.1.0/24'];
const HOMES = `--role web=${WEB} --role db=subnet-db`;
const SUBNETS = {
  Subnets: [
    { SubnetId: 'subnet-web', VpcId: 'vpc-1', CidrBlock: WEB },
    { SubnetId: 'subnet-db', VpcId: 'vpc-1', CidrBlock: DB },
  ],
};

/** Each line is `in|out allow|deny ports range`, lowest number first. */
function acl(lines: string[], subnets = ['subnet-db'], VpcId = 'vpc-1') {
  const Entries = [...lines, 'in deny all 0.0.0.0/0', 'out deny all 0.0.0.0/0'].map((line, at) => {
    const [way, RuleAction, ports, CidrBlock] = line.split(' ');
    const [From, To = From] = ports.split('-').map(Number);
    const traffic = ports === 'all' ? { Protocol: '-1' } : { Protocol: '6', PortRange: { From, To } };
    return {
      RuleNumber: at < lines.length ? 10 * (at + 1) : 32767,
      Egress: way === 'out',
      RuleAction,
      CidrBlock,
      ...traffic,
    };
  });
  return {
    NetworkAcls: [
      {
        NetworkAclId: 'acl-1',
        VpcId,
        Associations: subnets.map((SubnetId) => ({ SubnetId })),
        Entries: Entries.reverse(),
      },
    ],
  };
}

const [REQUESTS, REPLIES] = [`in allow 5432-5433 ${WEB}`, `out allow 1024-65535 ${WEB}`];
const judged = (lines: string[], ...flags: string[]) => checked([dump(), SUBNETS, acl(lines)], PLACED, HOMES, ...flags);

test('an ACL has to pass the requests one way and the replies the other', () => {
  expect(judged([REQUESTS, REPLIES])).toEqual([]);
  expect(judged([REPLIES])).toEqual([`missing acl-1 ingress tcp 5432-5433 ${WEB}`]);
  expect(findingsOf([dump(), SUBNETS, acl([REQUESTS])], PLACED, HOMES)).toMatchObject([
    {
      kind: 'missing',
      direction: 'egress',
      fromPort: 1024,
      toPort: 65535,
      message: expect.stringMatching(/replies on .*Queries/),
    },
  ]);
});

test('narrower replies pass if the user says that they will do', () => {
  const lines = [REQUESTS, `out allow 32768-60999 ${WEB}`];
  expect(judged(lines)).toEqual([
    `missing acl-1 egress tcp 1024-32767 ${WEB}`,
    `missing acl-1 egress tcp 61000-65535 ${WEB}`,
  ]);
  expect(judged(lines, '--set ephemeralPorts=32768-60999')).toEqual([]);
});

test('the lowest number decides', () => {
  const deny = 'in deny 5433 10.0.0.128/25';
  expect(judged([deny, REQUESTS, REPLIES])).toEqual(['missing acl-1 ingress tcp 5433 10.0.0.128/25']);
  expect(judged([REQUESTS, deny, REPLIES])).toEqual([]);
});

test('an ACL does not apply inside a subnet, but does between two that share it', () => {
  expect(checked([dump(), SUBNETS, acl([])], PLACED, '--role web=subnet-db --role db=subnet-db')).toEqual([]);
  expect(checked([dump(), SUBNETS, acl([REQUESTS, REPLIES], ['subnet-web', 'subnet-db'])], PLACED, HOMES)).toEqual([
    `missing acl-1 egress tcp 5432-5433 ${DB}`,
    `missing acl-1 ingress tcp 1024-65535 ${DB}`,
  ]);
});

test('an ACL that allows all is no finding, and nor is open outbound with its replies', () => {
  const open = ['in allow all 0.0.0.0/0', 'out allow all 0.0.0.0/0'];
  expect(checked([dump(), acl(open)], PLACED)).toEqual([]);
  expect(judged(['in deny 23 0.0.0.0/0', ...open])).toEqual([]);
  expect(judged(['in allow 1024-65535 0.0.0.0/0', open[1]])).toEqual([]);
});

test('an entry for one port is excess even among the ports of replies', () => {
  expect(judged(['in allow 3389 0.0.0.0/0', 'in allow 1024-65535 0.0.0.0/0', 'out allow all 0.0.0.0/0'])).toEqual([
    'excess acl-1 ingress tcp 3389 0.0.0.0/0',
  ]);
  expect(judged([REQUESTS, REPLIES, 'in allow all 0.0.0.0/0'])).toEqual(['excess acl-1 ingress -1 0.0.0.0/0']);
});

test('the entries for a party that is not placed are taken to be its own, replies included', () => {
  expect(judged([REQUESTS, REPLIES, 'in allow 8008 192.0.2.0/24', 'out allow 1024-65535 192.0.2.0/24'])).toEqual([]);
});

test('another VPC may use the same ranges', () => {
  const twin = { Subnets: [{ SubnetId: 'subnet-twin', VpcId: 'vpc-2', CidrBlock: WEB }] };
  expect(checked([dump(), SUBNETS, twin, acl([], ['subnet-twin'], 'vpc-2')], PLACED, HOMES)).toEqual([]);
});

test('ACLs can be judged with no group at all', () => {
  expect(checked([SUBNETS, acl([REPLIES])], PLACED.slice(0, 2), HOMES)).toEqual([
    `missing acl-1 ingress tcp 5432-5433 ${WEB}`,
  ]);
});

describe('it is unknown', () => {
  const messages = (files: object[], flags: string) =>
    findingsOf([dump(), acl([REQUESTS, REPLIES]), ...files], PLACED, flags).map(
      ({ kind, message }) => `${kind}: ${message}`,
    );

  test('who lives behind an ACL, until --role says', () => {
    expect(messages([SUBNETS], '')).toEqual([
      expect.stringMatching(/^unknown: .*may or may not hold instances of web, db\./),
    ]);
  });

  test('whether a range around the subnet means that a role lives in it', () => {
    expect(messages([SUBNETS], `--role web=${WEB} --role db=10.0.0.0/16`)).toEqual([
      expect.stringMatching(/^unknown: .*instances of db\./),
    ]);
  });

  test('what range a subnet has, without describe-subnets', () => {
    expect(messages([], `--role web=${WEB} --role db=${DB}`)).toEqual([
      expect.stringMatching(/^unknown: .*describe-subnets/),
    ]);
    expect(messages([], `--role web=${WEB} --role db=subnet-db,${DB}`)).toEqual([
      expect.stringMatching(/^unknown: .*instances of web\./),
    ]);
  });

  test('whether a party passes that is known by its group alone', () => {
    expect(messages([SUBNETS], '--role db=subnet-db')).toContainEqual(
      expect.stringMatching(/^unknown: .*5432-5433 from web .*addresses are not known/),
    );
  });
});
