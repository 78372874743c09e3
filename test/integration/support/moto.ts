import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Entry, Rule } from '../../support/firewall';
import { runTool, SEALED_ENV, toolPath } from './tools';

const DEFAULT_DENY = 32767;

/** A mock of AWS on loopback. */
export class Moto {
  public static async start() {
    const server = spawn(toolPath('python'), [join(__dirname, 'moto_server.py')], {
      env: SEALED_ENV,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const ended = once(server, 'exit');
    const [port] = await Promise.race([
      once(server.stdout, 'data'),
      ended.then(([code]) => Promise.reject(new Error(`moto ended with ${code}`))),
    ]);
    return new Moto(`http://127.0.0.1:${Number(String(port))}`, () => (server.stdin.end(), ended));
  }

  /** Gives `use` an account of its own, which a test needs if it reads a dump: that is of the whole account. */
  public static async with<T>(use: (moto: Moto) => Promise<T>) {
    const moto = await Moto.start();
    return use(moto).finally(moto.stop);
  }

  private readonly stoppers: (() => Promise<unknown>)[] = [];

  private constructor(
    public readonly url: string,
    stopServer: () => Promise<unknown>,
  ) {
    this.onStop(stopServer);
  }

  public readonly stop = () => Promise.all(this.stoppers.map((stop) => stop()));

  /** For a program that is of no use without this mock. */
  public onStop(stopProgram: () => Promise<unknown>) {
    this.stoppers.push(stopProgram);
  }

  /** What these `aws ... describe-...` commands would print. describe.py has their names. */
  public async dumps(kinds = ['security_groups', 'security_group_rules', 'network_acls', 'subnets']) {
    return JSON.parse(await runTool('python', [join(__dirname, 'describe.py'), this.url, ...kinds]));
  }

  /** The same, of every command that `check` reads. */
  public allDumps() {
    return this.dumps([]);
  }

  /** What it holds for the groups and subnets in `names`, which says by ID what each goes by. */
  public async describe(names: Map<string, string>) {
    const dumps = await this.dumps();
    const { SecurityGroupRules, NetworkAcls } = { ...dumps.security_group_rules, ...dumps.network_acls };
    const nameOf = (id: string) => names.get(id) ?? id;
    const rules: Rule[] = SecurityGroupRules.filter(({ GroupId }) => names.has(GroupId)).map((rule) => ({
      id: rule.SecurityGroupRuleId,
      group: nameOf(rule.GroupId),
      direction: rule.IsEgress ? 'out' : 'in',
      protocol: rule.IpProtocol,
      ...(/^[a-z]/.test(rule.IpProtocol) && { from: rule.FromPort, to: rule.ToPort }),
      peer: nameOf(rule.CidrIpv4 ?? rule.CidrIpv6 ?? rule.PrefixListId ?? rule.ReferencedGroupInfo.GroupId),
      description: rule.Description,
    }));
    const acls = NetworkAcls.filter(({ IsDefault }) => !IsDefault).flatMap(({ Associations, Entries }) =>
      Associations.filter(({ SubnetId }) => names.has(SubnetId)).map(({ SubnetId }) => ({
        subnet: nameOf(SubnetId),
        entries: Entries.filter(({ RuleNumber }) => RuleNumber < DEFAULT_DENY).map(entryOf),
      })),
    );
    return { rules, acls };
  }
}

function entryOf({
  Egress,
  RuleNumber,
  RuleAction,
  Protocol,
  PortRange,
  IcmpTypeCode,
  CidrBlock,
  Ipv6CidrBlock,
}): Entry {
  const direction = Egress ? 'out' : 'in';
  // moto leaves out a type or a code of 0.
  const [from, to] = ['1', '58'].includes(Protocol)
    ? [IcmpTypeCode?.Type ?? 0, IcmpTypeCode?.Code ?? 0]
    : [PortRange?.From, PortRange?.To];
  const range = CidrBlock ?? Ipv6CidrBlock;
  return {
    id: `${direction} ${RuleNumber}`,
    direction,
    number: RuleNumber,
    action: RuleAction,
    protocol: Number(Protocol),
    from,
    to,
    range,
  };
}
