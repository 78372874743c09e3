import { dump, PLACED, SHOP } from '../support/by-hand';
import { checked, findingsOf } from '../support/command';

const BY_ID = [...SHOP, '--role=web=sg-1', '--role=db=sg-2'];
const ALL_OUT = { IsEgress: true, IpProtocol: '-1', FromPort: -1, ToPort: -1, CidrIpv4: '0.0.0.0/0' };
const rules = (ToPort: number) => ({
  SecurityGroupRules: [
    { GroupId: 'sg-1', ...ALL_OUT },
    {
      GroupId: 'sg-2',
      IsEgress: false,
      IpProtocol: 'tcp',
      FromPort: 5432,
      ToPort,
      ReferencedGroupInfo: { GroupId: 'sg-1' },
    },
  ],
});

test('the rules alone are a picture too', () => {
  expect(checked([rules(5433)], BY_ID)).toEqual([]);
  expect(checked([rules(5432)], BY_ID)).toEqual(['missing sg-2 ingress tcp 5433 sg-1']);
});

test('a rule that two files show is reported once', () => {
  const wide = dump([{ IpProtocol: 'tcp', FromPort: 5432, ToPort: 5434, UserIdGroupPairs: [{ GroupId: 'sg-1' }] }]);
  expect(checked([rules(5434), wide], PLACED)).toEqual(['excess sg-2 ingress tcp 5432-5434 sg-1']);
});

test('each peer of a permission is a rule', () => {
  const peers = {
    IpRanges: [{ CidrIp: '192.0.2.0/24' }],
    Ipv6Ranges: [{ CidrIpv6: '2001:DB8:0::/48' }],
    PrefixListIds: [{ PrefixListId: 'pl-1' }],
  };
  expect(checked([dump([{ IpProtocol: '50', ...peers }])], PLACED, '--role web=10.0.0.0/24').slice(1)).toEqual(
    ['192.0.2.0/24', '2001:db8::/48', 'pl-1'].map((peer) => `excess sg-2 ingress 50 ${peer}`),
  );
});

describe('with pages missing', () => {
  const NextToken = 'abc';

  test('a dump that looks clean is not', () => {
    expect(findingsOf([{ ...dump(), NextToken }], PLACED)).toMatchObject([
      { kind: 'unknown', group: null, message: expect.stringContaining('pages of SecurityGroups are missing') },
    ]);
  });

  test('a rule or a group may be on another page', () => {
    expect(checked([{ ...rules(5432), NextToken }], BY_ID).filter((line) => !line.startsWith('unknown'))).toEqual([]);
    expect(checked([{ SecurityGroups: [], NextToken }], BY_ID)).toEqual(['unknown']);
    expect(checked([{ SecurityGroups: [], NextToken }], PLACED)).toEqual(['unknown']);
  });

  test('but not if the last of a list of pages has no token', () => {
    const [web, db] = dump().SecurityGroups;
    expect(
      checked(
        [
          [
            { SecurityGroups: [web], NextToken },
            { SecurityGroups: [db], NextToken: null },
          ],
        ],
        PLACED,
      ),
    ).toEqual([]);
  });
});
