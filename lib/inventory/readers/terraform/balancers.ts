// The ports to which a load balancer passes connections on, through its listeners and target groups.
import type { Field } from '../../../files/field';
import { groupBy, uniqueBy } from '../../../model/collections';
import { HIGHEST_PORT, trafficOf } from '../../../model/traffic';
import type { Target } from '../../carrier';
import type { Name } from '../../inventory';
import { isUnresolved } from '../fields';
import { behindListener, targetKey } from '../targets';
import { leavesOf, LISTENER, managed, namesAt, TARGET_GROUP, type TerraformResource, valuesAt } from './resource';

const FORWARDS = ['default_action', 'action'].flatMap((key) => [
  `${key}.target_group_arn`,
  `${key}.forward.target_group.arn`,
]);

/** Resources by what one of their attributes refers to. */
class Referrers {
  private readonly byKey: ReadonlyMap<string | undefined, { resource: TerraformResource; target: Name }[]>;

  public constructor(resources: readonly TerraformResource[], attribute: string) {
    const all = resources.flatMap((resource) =>
      namesAt(resource.attributes, attribute).map((target) => ({ resource, target })),
    );
    this.byKey = groupBy(all, ({ target }) => (target.isResolved ? target.key : undefined));
  }

  /** Gives nothing if there may be more. */
  public of({ name }: TerraformResource): TerraformResource[] | undefined {
    if (this.byKey.get(undefined)?.some(({ target }) => target.mayBe(name))) return undefined;
    return (this.byKey.get(name.key) ?? []).map(({ resource }) => resource);
  }
}

export class BalancerTargets {
  private readonly listeners: Referrers;
  private readonly rules: Referrers;
  private readonly attachments: Referrers;
  private readonly targetGroups: ReadonlyMap<string, TerraformResource>;

  public constructor(resources: readonly TerraformResource[]) {
    this.listeners = new Referrers(managed(resources, LISTENER.types), 'load_balancer_arn');
    this.rules = new Referrers(managed(resources, /^aws_a?lb_listener_rule$/), 'listener_arn');
    const attachments = managed(resources, /^aws_a?lb_target_group_attachment$/);
    // Only one with a port of its own changes anything.
    this.attachments = new Referrers(
      attachments.filter(({ attributes }) => attributes.get('port').value),
      'target_group_arn',
    );
    this.targetGroups = new Map(managed(resources, TARGET_GROUP.types).map((each) => [each.name.key, each]));
  }

  /** Gives nothing unless the files have them all. */
  public of(balancer: TerraformResource): Target[] | undefined {
    const targets = balancer.type === 'aws_elb' ? classicTargets(balancer) : this.forwarded(balancer);
    return targets && uniqueBy(targets, targetKey);
  }

  private forwarded(balancer: TerraformResource): Target[] | undefined {
    const listeners = this.listeners.of(balancer) ?? [];
    return listeners.length > 0 ? allOf(listeners.map((listener) => this.forwardedBy(listener))) : undefined;
  }

  private forwardedBy(listener: TerraformResource): Target[] | undefined {
    const rules = this.rules.of(listener);
    if (!rules) return undefined;
    const forwarders = [listener, ...rules].map(({ attributes }) => attributes);
    if (forwarders.some(hasDynamicBlock)) return undefined;
    const groups = forwarders
      .flatMap((each) => namesAt(each, ...FORWARDS))
      .map(({ key }) => this.targetGroups.get(key));
    const targets = allOf(groups.map((group) => group && this.targetsOf(group)));
    return targets && behindListener(listener.attributes.get('port'), targets);
  }

  private targetsOf(group: TerraformResource): Target[] | undefined {
    const [type, protocol, preserves] = ['target_type', 'protocol', 'preserve_client_ip'].map((key) =>
      group.attributes.get(key),
    );
    if (type.value === 'lambda') return [];
    const attachments = this.attachments.of(group);
    const name = protocol.textIfAny()?.toUpperCase() ?? '';
    if (!attachments || [type, preserves].some(isUnresolved) || !/^(HTTPS?|TCP|TLS|UDP|TCP_UDP)$/.test(name))
      return undefined;
    const hasUdp = name.endsWith('UDP');
    const isPreserved = preserves.isSet && preserves.value !== '' ? preserves.flag() : type.value !== 'ip';
    const keepsClientAddress = hasUdp || (isPreserved && !name.startsWith('HTTP'));
    const protocols = hasUdp ? name.toLowerCase().split('_') : ['tcp'];
    const ports = [group, ...attachments].map(({ attributes }) => attributes.get('port'));
    return allOf(ports.map((port) => targetsAt(port, protocols, keepsClientAddress)));
  }
}

function classicTargets({ attributes }: TerraformResource): Target[] | undefined {
  if (hasDynamicBlock(attributes)) return undefined;
  const ofListener = (listener: Field): Target[] | undefined => {
    const targets = isUnresolved(listener) ? undefined : targetsAt(listener.get('instance_port'), ['tcp'], false);
    return targets && behindListener(listener.get('lb_port'), targets);
  };
  return allOf(valuesAt(attributes, 'listener').map(ofListener));
}

function targetsAt(field: Field, protocols: readonly string[], keepsClientAddress: boolean): Target[] | undefined {
  if (!field.isSet || isUnresolved(field)) return undefined;
  const port = field.integer('port', 0, HIGHEST_PORT);
  return protocols.map((protocol) => ({ traffic: trafficOf(protocol, port, port), keepsClientAddress }));
}

function hasDynamicBlock(attributes: Field): boolean {
  return leavesOf(attributes.value).some(({ path }) => /(^|\.)dynamic\./.test(path));
}

function allOf<T>(lists: readonly (T[] | undefined)[]): T[] | undefined {
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}
