// Whatever touches a group, an ACL or a subnet and is not understood is never a pass.
import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as rds from 'aws-cdk-lib/aws-rds';
import { readInputFiles } from '../../lib/cli/input-files';
import { readInventory } from '../../lib/inventory/read-inventory';
import { dump, group, PLACED, QUERIES, resource, tcp, template } from '../support/by-hand';
import { checked, fileOf, refusal } from '../support/command';
import { att, inventoryOf, ref, typed } from '../support/templates';

const Db = ref('Db');
const withResource = (Thing: object, sections = {}) => checked([template(undefined, { Thing }, sections)], PLACED);
const touchedIn = ({ groups, acls, subnets, prefixLists }) =>
  [groups, acls, subnets, prefixLists].flatMap(({ all }) =>
    all.flatMap(({ name, gaps }) => (gaps.length > 0 ? name.text : [])),
  );

test.each([
  Db,
  att('Db.GroupId'),
  [{ deep: [Db] }],
  { 'Fn::Join': ['', ['{"GroupId":"', Db, '"}']] },
  { 'Fn::Sub': 'open ${Db.GroupId}' },
  { 'Fn::Sub': ['open ${it}', { it: Db }] },
  { 'Fn::Sub': `${'long '.repeat(1000)}\${Db}` },
  { 'Fn::If': ['Maybe', 'none', { Group: Db }] },
  { 'Fn::Base64': { 'Fn::ToJsonString': { Group: Db } } },
  { 'Fn::Select': [ref('Which'), [Db, 'none']] },
  { 'Fn::Invented': Db },
])('a custom resource that is given a group, in case %#, may change it', (Value) => {
  expect(withResource(typed('Custom::Opener', { Value }))).toEqual(['unknown Db']);
});

test.each([
  ['AWS::CloudFormation::CustomResource', { Tags: [{ Key: 'open', Value: Db }] }],
  ['Acme::Network::Rules::MODULE', { SecurityGroupIds: [Db] }],
  ['AWS::CloudFormation::StackSet', { Parameters: [{ ParameterKey: 'Group', ParameterValue: Db }] }],
  ['AWS::SSM::Association', { Parameters: { GroupId: [Db] } }],
  ['AWS::EMR::Cluster', { Instances: { EmrManagedMasterSecurityGroup: Db } }],
  ['AWS::EC2::SecurityGroupIngres', { GroupId: Db }],
  ['AWS::Lambda::Function', { Environment: { Variables: { SecurityGroupIds: Db } } }],
  ['AWS::EC2::LaunchTemplate', { LaunchTemplateData: { UserData: { 'Fn::Base64': { 'Fn::Sub': 'open ${Db}' } } } }],
])('%s with %j may change the group', (type, props) => {
  expect(withResource(typed(type, props))).toEqual(['unknown Db']);
});

test.each([
  ['AWS::IAM::Policy', { PolicyDocument: { Resource: { 'Fn::Sub': 'arn:aws:ec2:::security-group/${Db}' } } }],
  ['AWS::SSM::Parameter', { Value: Db }],
  ['AWS::SQS::Queue', { Tags: [{ Key: 'group', Value: Db }] }],
  ['Custom::Opener', { Value: { 'Fn::If': ['Never', Db, 'none'] } }],
])('%s with %j leaves it alone', (type, props) => {
  const sections = { Conditions: { Never: { 'Fn::Equals': [1, 2] } }, Outputs: { Id: { Value: Db } } };
  expect(withResource(typed(type, props), sections)).toEqual([]);
});

test('a group may be given by its ID, its name, a mapping, a computed reference or a parameter of its type', () => {
  const touched = (props: object) =>
    touchedIn(
      inventoryOf([
        dump(),
        {
          Parameters: { Any: { Type: 'AWS::EC2::SecurityGroup::Id' }, Size: { Type: 'Number' } },
          Mappings: { Ids: { Live: { Id: 'sg-1' } } },
          Resources: { Own: group(), Thing: typed('Custom::Opener', props) },
        },
      ]),
    );
  const [Web, Deployed] = inventoryOf([dump()]).groups.all.map(({ name }) => name.text);
  expect(touched({ Command: 'open --group-id sg-2' })).toEqual([Deployed]);
  expect(touched({ GroupName: 'Db' })).toEqual([Deployed]);
  expect(touched({ Id: { 'Fn::FindInMap': ['Ids', ref('Size'), 'Id'] } })).toEqual([Web]);
  expect(touched({ Id: { Ref: { 'Fn::Sub': 'O${Size}' } } })).toEqual(['Own']);
  expect(touched({ Id: ref('Any') })).toEqual([Web, Deployed]);
  expect(touched({ Id: ref('Size'), Name: 'Db' })).toEqual([]);
});

test('subnets, ACLs and prefix lists count too, but not for what only lives in a subnet', () => {
  const networks = { Net: resource('Subnet', {}), Acl: resource('NetworkAcl', {}), List: resource('PrefixList', {}) };
  const touched = (type: string, props: object) =>
    touchedIn(inventoryOf([{ Resources: { ...networks, Thing: typed(type, props) } }]));
  const SubnetId = ref('Net');
  expect(touched('Custom::Mover', { SubnetId, To: ref('Acl'), Add: ref('List') })).toEqual(['Acl', 'Net', 'List']);
  expect(touched('AWS::SSM::Association', { Parameters: { SubnetId } })).toEqual(['Net']);
  expect(touched('AWS::EC2::SubnetRouteTableAssociation', { SubnetId })).toEqual([]);
  expect(touched('AWS::RDS::DBSubnetGroup', { SubnetIds: [SubnetId] })).toEqual([]);
  expect(touched('AWS::Lambda::Function', { VpcConfig: { SubnetIds: [SubnetId] } })).toEqual([]);
});

describe('a macro', () => {
  const include = { 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 's3://bucket/more.yaml' } } };

  test.each([
    [{}, { Transform: 'Mine' }],
    [{}, { Transform: ['AWS::LanguageExtensions', { Name: 'AWS::Include' }] }],
    [{}, include],
    [{}, { Conditions: include }],
    [include, {}],
    [{ Thing: include }, {}],
    [{ Thing: typed('Custom::Opener', { Deep: [include] }) }, {}],
    [{ 'Fn::ForEach::All': ['It', ['Db'], { 'Open${It}': typed('Custom::Opener', { Id: { Ref: ref('It') } }) }] }, {}],
  ])('in the resources %j or the sections %j may make anything', (resources, sections) => {
    expect(checked([template(undefined, resources, sections)], PLACED)).toEqual(['unknown']);
  });

  test('may make the rule or the entry that seems to be missing', () => {
    const Rule = resource('SecurityGroupIngress', { GroupId: Db, ...tcp([ref('Port'), ref('Port')], 'Web') });
    const loop = { 'Fn::ForEach::Ports': ['Port', ['5432', '5433'], { 'Rule${Port}': Rule }] };
    expect(checked([template([], loop)], PLACED)).toEqual(['unknown Db ingress tcp 5432-5433 Web', 'unknown']);

    const network = {
      Data: resource('Subnet', { CidrBlock: '10.0.2.0/24' }),
      Acl: resource('NetworkAcl', {}),
      Link: resource('SubnetNetworkAclAssociation', { SubnetId: ref('Data'), NetworkAclId: ref('Acl') }),
    };
    const kindsWith = (sections: object) =>
      checked([template(undefined, network, sections)], PLACED, '--role web=10.0.1.0/24 --role db=Data').join();
    expect(kindsWith({})).toContain('missing Acl');
    expect(kindsWith({ Transform: 'AddEntries' })).toBe('unknown');
  });

  test("of AWS's own is understood, and so is a loop that makes other things", () => {
    const loop = (props: object) => ({
      'Fn::ForEach::All': ['It', ['a'], { 'Queue${It}': typed('AWS::SQS::Queue', props) }],
    });
    const sections = { Transform: ['AWS::LanguageExtensions', 'AWS::Serverless-2016-10-31'] };
    expect(checked([template(undefined, loop({ QueueName: ref('It') }), sections)], PLACED)).toEqual([]);
    expect(checked([template(undefined, loop({ QueueName: Db }), sections)], PLACED)).toEqual(['unknown Db']);
  });
});

test('outbound rules that are not resolved may take the default rule away', () => {
  const Web = group([], { SecurityGroupEgress: { 'Fn::GetAtt': ['Lookup', 'Rules'] } });
  const { groups } = readInventory(readInputFiles([fileOf(template(undefined, { Web }))]).documents, new Map());
  expect(groups.all[0].rules.map(({ uncertainty }) => uncertainty?.kind)).toEqual([
    'unresolvedValue',
    'unresolvedValue',
  ]);
});

test("a type of AWS's that names a subnet only lives there, unless it names an ACL too", () => {
  const network = { Data: resource('Subnet', { CidrBlock: '10.0.2.0/24' }), Acl: resource('NetworkAcl', {}) };
  const withProps = (props: object) =>
    checked([template(undefined, { ...network, It: resource('NewKindOfLink', props) })], PLACED, '--role db=Data');
  expect(withProps({ SubnetId: ref('Data') })).toEqual([]);
  expect(withProps({ SubnetId: ref('Data'), NetworkAclId: ref('Acl') })).toEqual(['unknown']);
});

describe('a rule', () => {
  test('with a property that is not known is no pass, nor is such a group', () => {
    expect(checked([template([{ ...QUERIES, CidrIP: '0.0.0.0/0' }])], PLACED)).toEqual(['unknown Db']);
    expect(withResource(resource('SecurityGroupIngress', { GroupId: Db, ...QUERIES, Ports: 22 }))).toEqual([
      'unknown Db',
    ]);
    expect(checked([template([], { Db: group([QUERIES], { Ingress: [] }) })], PLACED)).toEqual(['unknown Db']);
    expect(checked([template([], { Db: { ...group([QUERIES]), SecurityGroupIngress: [] } })], PLACED)).toEqual([
      'unknown Db',
    ]);
  });

  test('with two peers may have either', () => {
    const found = checked([template([{ ...QUERIES, CidrIp: '192.0.2.0/24' }])], PLACED);
    expect(found).toContain('unknown Db ingress tcp 5432-5433 Web');
  });

  test('on a group whose name is not resolved may be on any', () => {
    const Rule = resource('SecurityGroupIngress', { GroupName: 'live-db', ...tcp(22, '0.0.0.0/0') });
    const named = group([QUERIES], { GroupName: { 'Fn::Sub': '${Stage}-db' } });
    expect(checked([template([], { Db: named, Rule })], PLACED)).toContainEqual(
      expect.stringMatching(/^unknown live-db/),
    );
  });

  test.each([[[]], [['0.0.0.0/0']], [{ Cidr: '0.0.0.0/0' }]])('with the range %j is refused', (CidrIp) => {
    const file = fileOf(template([QUERIES, { ...tcp(22, undefined), CidrIp }]));
    expect(refusal('check', [file], PLACED)).toContain('[1].CidrIp: a list or a mapping is not valid here');
  });

  test('whose peer is an empty parameter is refused, or unknown if a condition may leave it out', () => {
    const sections = { Parameters: { From: { Type: 'String' } } };
    const ssh = tcp(22, ref('From'));
    const file = fileOf(template([QUERIES, ssh], {}, sections));
    expect(refusal('check', [file], PLACED, '--parameter From=')).toContain('[1].CidrIp: it is empty');
    const maybe = template([QUERIES, { 'Fn::If': ['Maybe', ssh, ref('AWS::NoValue')] }], {}, sections);
    expect(checked([maybe], PLACED, '--parameter From=')).toEqual(['unknown Db ingress tcp 22 an empty CidrIp']);
  });
});

test('an ordinary CDK app has no gap', () => {
  const app = new App();
  const stack = new Stack(app, 'Shop');
  const vpc = new ec2.Vpc(stack, 'Vpc', { restrictDefaultSecurityGroup: true });
  vpc.addFlowLog('Log');
  vpc.addInterfaceEndpoint('Registry', { service: ec2.InterfaceVpcEndpointAwsService.ECR });
  new ec2.BastionHostLinux(stack, 'Bastion', { vpc });
  new rds.DatabaseInstance(stack, 'Db', { vpc, engine: rds.DatabaseInstanceEngine.POSTGRES }).addRotationSingleUser();
  const layer = 'arn:aws:lambda:us-east-1:111111111111:layer:kubectl:1';
  const kubectlLayer = lambda.LayerVersion.fromLayerVersionArn(stack, 'Kubectl', layer);
  new eks.Cluster(stack, 'Eks', { vpc, version: eks.KubernetesVersion.V1_31, kubectlLayer });

  const inventory = readInventory(readInputFiles([app.synth().directory]).documents, new Map());
  expect([inventory.gaps, touchedIn(inventory)]).toEqual([[], []]);
  const carried = inventory.carriers.all.flatMap(({ primary }) => primary.groups);
  expect(new Set(carried.map(({ key }) => key))).toEqual(new Set(inventory.groups.all.map(({ name }) => name.key)));
});
