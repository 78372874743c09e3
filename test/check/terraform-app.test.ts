// An app's firewall file may refer to attributes that only a plan or the state has.
import { Eip } from '@cdktf/provider-aws/lib/eip';
import { VpcEndpoint } from '@cdktf/provider-aws/lib/vpc-endpoint';
import { Hosts } from '../../lib/cdktf';
import { cdktf } from '../support/cdktf';
import { fileOf, reportOf } from '../support/command';
import { type Output, synthOne } from '../support/fixture';
import { stateOf } from '../support/terraform';

const DEPLOYED = { 'aws_eip.Nat': { public_ip: '192.0.2.7' }, 'aws_vpc_endpoint.S3': { prefix_list_id: 'pl-1' } };

let app: Output;
beforeAll(() => {
  app = synthOne(cdktf, 'K3sRules', ({ stack }) => {
    const endpoint = new VpcEndpoint(stack, 'S3', { vpcId: 'vpc-1', serviceName: 's3' });
    return {
      apiClients: Hosts.cidrs(`${new Eip(stack, 'Nat').publicIp}/32`),
      sshClients: Hosts.prefixList(endpoint.prefixListId, 1),
    };
  });
});

/** The state after the app is applied. `now` has the attributes that have changed since. */
function linesOf(now = {}) {
  const idOf = (type: string, name: string) => `${type === 'aws_security_group' ? 'sg' : 'id'}-${name}`;
  const text = JSON.stringify(app.raw.resource).replace(
    /\$\{(\w+)\.([\w-]+)\.(\w+)\}/g,
    (_, type, name, key) => DEPLOYED[`${type}.${name}`]?.[key] ?? idOf(type, name),
  );
  const resources = Object.entries<object>(JSON.parse(text)).flatMap(([type, ofType]) =>
    Object.entries(ofType).map(([name, values]) => {
      const address = `${type}.${name}`;
      return [address, { ...values, id: idOf(type, name), ...DEPLOYED[address], ...now[address] }];
    }),
  );
  return reportOf([app.folder!, fileOf(stateOf(Object.fromEntries(resources)))]).lines;
}

test("an address and an endpoint's prefix list are taken from the state", () => {
  expect(linesOf()).toEqual([]);
});

test('a rule for an address that the resource no longer has is found', () => {
  expect(linesOf({ 'aws_eip.Nat': { public_ip: '192.0.2.8' } })).toEqual([
    expect.stringMatching(/^missing \S+ ingress tcp 6443 192.0.2.8\/32$/),
    expect.stringMatching(/^excess \S+ ingress tcp 6443 192.0.2.7\/32$/),
  ]);
});
