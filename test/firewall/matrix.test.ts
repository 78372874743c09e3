import { type Fixture, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { queueMatrix } from '../vendors/matrix';

describe.each(FRAMEWORKS)('MatrixRules in $name', (framework) => {
  const { Hosts, Ports } = framework.lib;
  const synth = (props: object | ((fixture: Fixture) => object)) => synthOne(framework, 'MatrixRules', props);
  const row = { sources: ['clients'], destinations: ['web'], ports: [Ports.tcp(443)], purpose: 'Pages' };
  const site = { name: 'Site', roles: ['web'], outsideParties: ['clients'], flows: [row] };
  const withMatrix = (fields: object) => ({ matrix: { ...site, ...fields } });
  const withRow = (fields: object) => withMatrix({ flows: [row, { ...row, ...fields }] });

  test("exposes each role's group, described by the matrix's name", () => {
    const { construct, groups, warning } = synth({ matrix: site });
    expect(construct.securityGroup('web').node.path).toBe('Test/Rules/web');
    expect(groups).toMatchObject([
      { description: 'Site web (cluster-firewall)', tags: { 'cluster-firewall:role': 'web' } },
    ]);
    expect(() => construct.securityGroup('clients')).toThrow('Test/Rules: "clients" is not a role. Give one of: web.');
    expect(warning('missing-party')).toContain('not set: clients.');
  });

  test("cites a row's source, or else its place", () => {
    const { construct, warning } = synth({ matrix: queueMatrix(framework.lib) });
    const citations = construct.flows.map(({ purpose, citation }) => `${purpose}: ${citation}`);
    expect([...new Set(citations)]).toEqual([
      'Messages: flows[0] of the matrix Queue',
      'Elections: The handbook, chapter 2',
      'Locks: flows[4] of the matrix Queue',
    ]);
    expect(warning('old-edition')).toMatch(/Queue 3\.9 is used.*newer tables for 3\.10/);
  });

  test('takes extra flows to its own parties, and announces the world', () => {
    const { lines, warningIds } = synth({
      matrix: site,
      parties: { clients: Hosts.anywhere() },
      extraFlows: [
        { source: Hosts.role('clients'), destination: Hosts.role('web'), ports: [Ports.udp(443)], purpose: 'QUIC' },
      ],
    });
    expect(lines).toEqual(['web in tcp 443 0.0.0.0/0', 'web in udp 443 0.0.0.0/0', 'web out all 0.0.0.0/0']);
    expect(warningIds).toEqual(['open-to-world']);
  });

  test('keeps names that props have apart from those props', () => {
    const roles = ['tags', 'version', 'node', 'Default', 'a-b', 'a_b'];
    const flows = [{ ...row, sources: ['quotas'], destinations: roles, option: 'networkAcls' }];
    const matrix = { name: 'Odd', roles, outsideParties: ['quotas', 'matrix'], options: ['networkAcls'], flows };
    const output = synth({ matrix, parties: { quotas: Hosts.cidrs('192.0.2.1') }, options: { networkAcls: true } });
    expect(output.lines.filter((line) => line.includes(' in '))).toEqual(
      roles.map((role) => `${role} in tcp 443 192.0.2.1/32`).sort(),
    );
  });

  test('writes a purpose as text that EC2 takes and that no engine evaluates', () => {
    const flows = [{ ...row, purpose: 'Café → "${file("/etc/passwd")}" {{resolve:ssm:x}}' }];
    const { rules, raw } = synth({ ...withMatrix({ flows }), parties: { clients: Hosts.cidrs('192.0.2.1') } });
    expect(rules.find((rule) => rule.direction === 'in')!.description).toMatch(/^Cafe .*file\( \/etc\/passwd/);
    expect(JSON.stringify(raw)).not.toMatch(framework.name === 'CDK' ? /\{\{resolve/ : /[^$]\$\{file/);
  });

  test.each<[object | ((fixture: Fixture) => object), RegExp]>([
    [
      withRow({ sources: ['cleints'] }),
      /matrix\.flows\[1\]\.sources \("Pages"\): "cleints" is not a declared party\. .* web, clients\./,
    ],
    [withRow({ destinations: 'web' }), /matrix\.flows\[1\]\.destinations \("Pages"\): "web" is a string, not a list/],
    [withRow({ destinations: [] }), /matrix\.flows\[1\]\.destinations \("Pages"\): no party is listed/],
    [withRow({ sources: undefined }), /matrix\.flows\[1\]\.sources \("Pages"\): no party is listed/],
    [withRow({ ports: [Ports.tcp(70000)] }), /matrix\.flows\[1\]\.ports \("Pages"\): 70000 is not a valid port/],
    [withRow({ ports: [Ports.udpRange(9, 8)] }), /matrix\.flows\[1\]\.ports \("Pages"\): the port range 9-8 ends/],
    [withRow({ ports: [443] }), /matrix\.flows\[1\]\.ports \("Pages"\): 443 is a number, not a Ports/],
    [withRow({ ports: [] }), /matrix\.flows\[1\]\.ports \("Pages"\): no port is listed/],
    [withRow({ purpose: '' }), /matrix\.flows\[1\]\.purpose: "" is empty/],
    [
      withRow({ option: 'tls' }),
      /matrix\.flows\[1\]\.option \("Pages"\): "tls" is not a declared option\. Declare it in the matrix\./,
    ],
    [withRow({ versions: ['1.0'] }), /matrix\.flows\[1\]\.versions \("Pages"\): "1\.0" is not a declared version/],
    [withRow({ oneWay: 'yes' }), /matrix\.flows\[1\]\.oneWay \("Pages"\): "yes" is a string, not a boolean/],
    [withRow({ from: ['web'] }), /matrix\.flows\[1\]\.from: unknown key "from"\. .*sources/],
    [withMatrix({ flows: [null] }), /matrix\.flows\[0\]: it is null, not an object/],
    [withMatrix({ flows: [] }), /matrix\.flows: no flow is listed/],
    [withMatrix({ roles: [] }), /matrix\.roles: no role is listed/],
    [withMatrix({ roles: ['web', 'a/b'] }), /matrix\.roles: "a\/b" is not a valid name\. Give a letter/],
    [withMatrix({ roles: ['constructor'] }), /matrix\.roles: "constructor" is reserved/],
    [withMatrix({ roles: ['web', 'clients'] }), /matrix\.outsideParties: "clients" is declared twice/],
    [withMatrix({ options: ['web'] }), /matrix\.options: "web" is declared twice/],
    [
      withMatrix({ optionalParties: ['sshClients'] }),
      /matrix\.optionalParties: "sshClients" is a prop of every construct/,
    ],
    [withMatrix({ versions: [3.1] }), /matrix\.versions: 3\.1 is not a valid version\. Give major\.minor as text/],
    [withMatrix({ versions: ['1.2.3'] }), /matrix\.versions: "1\.2\.3" is not a valid version/],
    [withMatrix({ name: 'Café' }), /matrix\.name: "Café" has "é", which EC2 refuses/],
    [withMatrix({ name: 'x'.repeat(129) }), /matrix\.name: .* is not a valid name\. Give plain text of 1 to 128/],
    [withMatrix({ name: undefined }), /matrix\.name: it is missing/],
    [(fixture) => withMatrix({ name: fixture.parameter('Name') }), /matrix\.name: .*(is not a valid name|EC2 refuses)/],
    [{}, /matrix is not set/],
    [{ matrix: site, parties: { db: Hosts.none() } }, /parties\.db: unknown party "db"\. .*clients, web/],
    [{ matrix: site, parties: { web: '10.0.0.0/8' } }, /parties\.web: "10\.0\.0\.0\/8" is not a HostSet/],
    [
      { matrix: site, clients: Hosts.none() },
      /clients: a matrix takes its parties in a map\. Write parties: \{ clients:/,
    ],
    [{ matrix: site, options: { tls: true } }, /options\.tls: unknown option "tls"\. Remove it\. \[/],
    [{ matrix: site, version: '1.0' }, /version: "1\.0" does not apply: Site has no versions/],
  ])('refuses bad input %#', (props, message) => {
    expect(() => synth(props)).toThrow(new RegExp(`^Test/Rules: ${message.source}`));
  });
});
