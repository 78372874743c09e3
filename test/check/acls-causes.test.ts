// One finding for each network ACL and cause, and advice that mends the fault.
import fc from 'fast-check';
import { runs } from '../properties/programs';
import {
  ALLOW_ALL,
  ANYWHERE,
  association,
  entry,
  HOMES,
  ref,
  REPLIES,
  REQUESTS,
  subnet,
  WEB,
  withAcl,
} from '../support/acls';
import { PLACED, resource } from '../support/by-hand';
import { checked, findingsOf } from '../support/command';

const found = (lines: string[], ...flags: string[]) => findingsOf(withAcl(lines), HOMES, ...flags);
const judged = (lines: string[], ...flags: string[]) => checked(withAcl(lines), HOMES, ...flags);

/** The entries that a finding says to add, as lines. */
const toAdd = ({ rulesToAdd }: any): string[] =>
  rulesToAdd.map(
    ({ ruleNumber, direction, fromPort, toPort, peer }: any) =>
      `${ruleNumber} ${direction === 'ingress' ? 'in' : 'out'} allow ${fromPort}-${toPort} ${peer}`,
  );

describe('one cause is one finding', () => {
  const RKE2 = '--platform rke2 --role server=WebNet --role agent=DbNet';

  test('a deny entry for VXLAN names that flow, and not the replies that could have its port', () => {
    const [finding, ...more] = findingsOf(withAcl([`90 in deny udp:8472 ${ANYWHERE}`, ...ALLOW_ALL]), RKE2);
    expect(more).toEqual([]);
    expect(finding).toMatchObject({ kind: 'missing', group: 'Acl', protocol: 'udp', fromPort: 8472, peer: WEB });
    expect(finding.flow.purpose).toMatch(/VXLAN/);
    expect(finding.message).toMatch(/entry 90 denies it/);
    expect(finding.message).not.toMatch(/replies|NodePort/);
  });

  test('a deny entry for everything, however many flows it stops', () => {
    expect(checked(withAcl([`90 in deny all ${WEB}`, ...ALLOW_ALL]), RKE2)).toHaveLength(1);
  });

  test('two deny entries are two causes', () => {
    expect(judged([`80 in deny 5432 ${WEB}`, `90 in deny 5433 ${WEB}`, ...ALLOW_ALL])).toEqual([
      `missing Acl ingress tcp 5432 ${WEB}`,
      `missing Acl ingress tcp 5433 ${WEB}`,
    ]);
  });

  test.each([2, 20])('an entry that is missing, with %d subnets at each end', (count) => {
    const namesOf = (role: string) => Array.from({ length: count }, (_, at) => `${role}${at}`);
    const resources = Object.fromEntries([
      ...namesOf('Web').map((name, at) => [name, subnet(`10.0.${10 + 2 * at}.0/24`)]),
      ...namesOf('Db').map((name, at) => [name, subnet(`10.0.${11 + 2 * at}.0/24`)]),
      ...namesOf('Db').map((name) => [`${name}Link`, association(ref(name))]),
    ]);
    const homes = `--role web=${namesOf('Web')} --role db=${namesOf('Db')}`;
    expect(findingsOf(withAcl([ALLOW_ALL[1]], resources), PLACED, homes)).toMatchObject([
      { kind: 'missing', direction: 'ingress', fromPort: 5432, toPort: 5433 },
    ]);
  });
});

test("a subnet with no association has its VPC's default ACL", () => {
  const Deny = entry(`50 in deny 5432 ${WEB}`, { NetworkAclId: { 'Fn::GetAtt': 'Vpc.DefaultNetworkAcl' } });
  expect(checked(withAcl([], { Deny, Link: undefined }), HOMES)).toEqual([
    `missing Vpc.DefaultNetworkAcl ingress tcp 5432 ${WEB}`,
  ]);
  expect(checked(withAcl(ALLOW_ALL, { Deny }), HOMES)).toEqual([]);
});

describe('an entry is excess only for the packets that it decides', () => {
  const SSH = `200 in allow 22 ${ANYWHERE}`;

  test('behind one that denies', () => {
    expect(judged([REQUESTS, REPLIES, SSH, `150 in deny 0-1023 ${ANYWHERE}`])).toEqual([]);
    for (const deny of [`250 in deny 0-1023 ${ANYWHERE}`, '150 in deny 0-1023 0.0.0.0/1'])
      expect(judged([REQUESTS, REPLIES, SSH, deny])).toEqual([`excess Acl ingress tcp 22 ${ANYWHERE}`]);
  });

  test('behind one that allows', () => {
    expect(judged([REQUESTS, REPLIES, SSH, `150 in allow 20-30 ${ANYWHERE}`])).toEqual([
      `excess Acl ingress tcp 20-30 ${ANYWHERE}`,
    ]);
  });

  test("and not for its subnet's own range", () => {
    expect(judged([REQUESTS, REPLIES, '200 in allow all 10.0.1.0/24'])).toEqual([]);
  });
});

describe('the entries to add', () => {
  test('come after the others', () => {
    expect(found([`100 in allow 5432 ${WEB}`, REPLIES]).map(toAdd)).toEqual([[`110 in allow 5433-5433 ${WEB}`]]);
  });

  test('have a free number below the entry that denies', () => {
    const lines = [`89 in deny 23 ${ANYWHERE}`, `90 in deny 5000-6000 ${ANYWHERE}`, ...ALLOW_ALL];
    expect(found(lines).map(toAdd)).toEqual([[`88 in allow 5432-5433 ${WEB}`]]);
  });

  test('are none if no such number is free, or the ACL is full', () => {
    expect(found([`1 in deny 5432 ${ANYWHERE}`, ...ALLOW_ALL]).map(toAdd)).toEqual([[]]);
    const denials = (length: number) => Array.from({ length }, (_, at) => `${at + 1} in deny ${at} ${ANYWHERE}`);
    expect(found([...denials(18), REPLIES]).map(toAdd)).toEqual([[`20 in allow 5432-5433 ${WEB}`]]);
    expect(found([...denials(19), REPLIES]).map(toAdd)).toEqual([[]]);
  });

  test('do not open a denied port to the world for the sake of replies', () => {
    const files = withAcl([`90 in deny 6443 ${ANYWHERE}`, ...ALLOW_ALL]);
    const flags = `--platform rke2 --role server=DbNet --role agent=none --role imageRegistry=${ANYWHERE}`;
    expect(findingsOf(files, flags)).toMatchObject([{ kind: 'missing', fromPort: 6443, rulesToAdd: [] }]);
  });

  test('replace a wide entry that flows depend on', () => {
    const [wide] = found(['100 in allow 5000-6000 10.0.0.0/8', REPLIES]);
    expect(wide.message).toMatch(/depend.*Queries/);
    expect(toAdd(wide)).toEqual([`110 in allow 5432-5433 ${WEB}`]);
  });

  test('are none for a listening port that only a reply could have', () => {
    const lines = [REQUESTS, '90 out allow 3389 10.0.0.0/8'];
    for (const replies of ['100 out allow 1024-65535 10.0.0.0/8', `100 out allow 32768-65535 ${WEB}`]) {
      const finding = found([...lines, replies]).find(({ fromPort }) => fromPort === 3389);
      expect(finding).toMatchObject({ rulesToAdd: [], message: expect.not.stringMatching(/depend/) });
    }
    // Unless it fills the one gap in their ports.
    const [filler] = found([...lines, `95 out deny 3389 ${ANYWHERE}`, REPLIES]);
    expect(toAdd(filler)).toEqual([`94 out allow 3389-3389 ${WEB}`]);
  });

  test('include the port of an excess entry that the missing entry for replies would not reach', () => {
    const findings = found([REQUESTS, `100 out allow 5432 ${WEB}`, `200 out deny 5432 ${WEB}`]);
    expect(findings.map(toAdd)).toEqual([[`210 out allow 1024-65535 ${WEB}`], [`199 out allow 5432-5432 ${WEB}`]]);
  });

  test('leave nothing blocked, even once the excess entries are gone', () => {
    const anyEntry = fc.tuple(
      fc.constantFrom('in', 'out'),
      fc.constantFrom('allow', 'allow', 'deny'),
      fc.constantFrom('22', '5432', '5432-5433', '5000-6000', '1024-65535', '32768-65535', '0-65535', 'all'),
      fc.constantFrom(WEB, '10.0.0.0/25', '10.0.0.0/16', ANYWHERE),
    );
    const mends = fc.property(fc.array(anyEntry, { maxLength: 6 }), (entries) => {
      const lines = entries.map((words, at) => [100 * (at + 1), ...words].join(' '));
      const findings = found(lines, '--role admins=none');
      const excess = findings.filter(({ kind }) => kind === 'excess').map(({ rule }) => rule);
      const added = [...new Set(findings.flatMap(toAdd))];
      const kept = lines.filter((_, at) => !excess.includes(`Entry${at}`));
      const numbers = [...lines, ...added].map((line) => line.split(' ', 2).join());
      expect([...new Set(numbers)]).toEqual(numbers);
      expect(judged([...kept, ...added], '--role admins=none').filter((line) => !/^excess/.test(line))).toEqual([]);
    });
    fc.assert(mends, runs(60));
  });
});

describe("the subnets of a role's machines count", () => {
  const instance = (group: string, home: string, more = {}) =>
    resource('Instance', { SecurityGroupIds: [ref(group)], SubnetId: ref(home), ...more });
  const MACHINES = { Front: instance('Web', 'WebNet'), Back: instance('Db', 'DbNet') };

  test('with no subnet given', () => {
    expect(checked(withAcl([REQUESTS, REPLIES], MACHINES), PLACED)).toEqual([]);
    expect(checked(withAcl([REPLIES], MACHINES), PLACED)).toEqual([`missing Acl ingress tcp 5432-5433 ${WEB}`]);
  });

  test('beside those that are given', () => {
    const files = withAcl([REPLIES], { ...MACHINES, Spare: subnet('10.0.2.0/24') });
    expect(checked(files, PLACED, '--role db=Spare')).toEqual([`missing Acl ingress tcp 5432-5433 ${WEB}`]);
  });

  test('beside a range, although the subnet of another machine is not known', () => {
    const files = withAcl([REPLIES], { ...MACHINES, Other: instance('Db', 'Open') });
    expect(checked(files, PLACED, '--role db=192.168.0.0/24')).toContain(`missing Acl ingress tcp 5432-5433 ${WEB}`);
  });

  test('and an entry may be for their fixed addresses alone, or for all of the subnet', () => {
    const machines = { ...MACHINES, Front: instance('Web', 'WebNet', { PrivateIpAddress: '10.0.0.9' }) };
    const from = (range: string) => checked(withAcl([`100 in allow 5432-5433 ${range}`, REPLIES], machines), PLACED);
    expect([from('10.0.0.9/32'), from(WEB)]).toEqual([[], []]);
    expect(from('10.0.0.8/32')).toEqual(['missing Acl ingress tcp 5432-5433 10.0.0.9/32']);
  });
});
