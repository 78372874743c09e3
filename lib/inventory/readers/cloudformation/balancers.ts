// Load balancers, and the ports to which they pass connections on.
import type { Field } from '../../../files/field';
import { groupBy, uniqueBy } from '../../../model/collections';
import { HIGHEST_PORT, trafficOf } from '../../../model/traffic';
import type { Carrier, Target } from '../../carrier';
import type { Name } from '../../inventory';
import { isUnresolved } from '../fields';
import { behindListener, targetKey, TRANSPORTS } from '../targets';
import { type CarrierReader, namesAt } from './carriers';
import type { Declarations } from './declarations';
import { dig, itemsOf, namesIn } from './properties';
import { CLASSIC_BALANCER, ELB } from './resource-types';
import type { Declared } from './stack';

/** Holds nothing in place of a target that the files do not settle. */
type Targets = (Target | undefined)[];

export function readBalancers(reader: CarrierReader): void {
  const { declarations } = reader;
  const listeners = new Children(declarations.ofType(`${ELB}Listener`), 'LoadBalancerArn');
  const rules = new Children(declarations.ofType(`${ELB}ListenerRule`), 'ListenerArn');
  for (const declared of declarations.ofType(`${ELB}LoadBalancer`)) {
    const carrier = describeBalancer(declared, reader, 'Name');
    const type = dig(declared.props, 'Type').value ?? 'application';
    if (type === 'application') reader.applyDefaultGroup(carrier.primary);
    if (type === 'gateway') carrier.isInternetFacing = false;
    const own = listeners.of(declared.name);
    const targetsOfListener = ({ name, props }: Declared): Targets => {
      const actions = [dig(props, 'DefaultActions'), ...rules.of(name).map((rule) => dig(rule.props, 'Actions'))];
      return behindListener(
        dig(props, 'Port'),
        actions.flatMap((each) => targetsOfActions(each, declarations)),
      );
    };
    // A balancer without a listener has its listeners in some other file.
    const isWhole =
      own.length > 0 && !listeners.mayHaveMore(declared.name) && !own.some(({ name }) => rules.mayHaveMore(name));
    if (isWhole) carrier.targets = whole(own.flatMap(targetsOfListener));
  }
  for (const declared of declarations.ofType(CLASSIC_BALANCER)) {
    const targets = itemsOf(dig(declared.props, 'Listeners')).flatMap((listener) =>
      behindListener(
        dig(listener, 'LoadBalancerPort'),
        itemsOf(dig(listener, 'InstancePort')).map((port) => targetAt('tcp', port, false)),
      ),
    );
    describeBalancer(declared, reader, 'LoadBalancerName').targets = whole(targets);
  }
}

/** Listeners by their balancer, or rules by their listener. */
class Children {
  private readonly byParent: ReadonlyMap<string, readonly { readonly child: Declared }[]>;
  private readonly unresolvedParents: readonly Name[];

  public constructor(children: readonly Declared[], parentKey: string) {
    const links = children.flatMap((child) => namesAt(child.props, parentKey).map((parent) => ({ child, parent })));
    this.byParent = groupBy(links, ({ parent }) => parent.key);
    this.unresolvedParents = links.map(({ parent }) => parent).filter(({ isResolved }) => !isResolved);
  }

  public of(parent: Name): Declared[] {
    return (this.byParent.get(parent.key) ?? []).map(({ child }) => child);
  }

  public mayHaveMore(parent: Name): boolean {
    return this.unresolvedParents.some((each) => each.mayBe(parent));
  }
}

function describeBalancer(declared: Declared, reader: CarrierReader, nameKey: string): Carrier {
  const { props } = declared;
  const carrier = reader.describe(declared, 'loadBalancer', nameKey);
  const scheme = dig(props, 'Scheme');
  if (!isUnresolved(scheme)) carrier.isInternetFacing = scheme.value !== 'internal';
  carrier.primary.groups.push(...reader.groupsAt(declared, props, 'SecurityGroups'));
  carrier.primary.subnets.push(...namesAt(props, 'Subnets', 'SubnetMappings.SubnetId'));
  return carrier;
}

function targetsOfActions(actions: Field, declarations: Declarations): Targets {
  return ['TargetGroupArn', 'ForwardConfig.TargetGroups.TargetGroupArn']
    .flatMap((path) => itemsOf(dig(actions, path)).flatMap(namesIn))
    .map((name) => declarations.find(name))
    .flatMap((group) => (group ? targetsOfGroup(group.props) : [undefined]));
}

function targetsOfGroup(props: Field): Targets {
  const type = dig(props, 'TargetType');
  if (type.value === 'lambda') return [];
  const protocol = String(dig(props, 'Protocol').value).toUpperCase();
  const keeps = keepsClientAddress(protocol, type, dig(props, 'TargetGroupAttributes'));
  const ports = [dig(props, 'Port'), ...itemsOf(dig(props, 'Targets.Port'))];
  const protocols = TRANSPORTS.get(protocol);
  if (!protocols || keeps === undefined) return [undefined];
  return protocols.flatMap((each) => ports.map((port) => targetAt(each, port, keeps)));
}

/** Only TCP and TLS have a choice. By default they keep the address unless the targets are registered by IP address. */
function keepsClientAddress(protocol: string, type: Field, attributes: Field): boolean | undefined {
  if (protocol !== 'TCP' && protocol !== 'TLS') return !protocol.startsWith('HTTP');
  const mayBeIt = (attribute: Field): boolean =>
    isUnresolved(dig(attribute, 'Key')) || dig(attribute, 'Key').value === 'preserve_client_ip.enabled';
  const attribute = attributes.items().find(mayBeIt);
  if (!attribute) return isUnresolved(type) ? undefined : type.value !== 'ip';
  const value = dig(attribute, 'Value');
  return isUnresolved(attribute) || isUnresolved(value) ? undefined : value.flag();
}

function targetAt(protocol: string, field: Field, keeps: boolean): Target | undefined {
  if (!field.isSet || isUnresolved(field)) return undefined;
  const port = field.integer('port', 1, HIGHEST_PORT);
  return { traffic: trafficOf(protocol, port, port), keepsClientAddress: keeps };
}

function whole(targets: Targets): Target[] | undefined {
  if (!targets.every((target) => target !== undefined)) return undefined;
  return uniqueBy(targets, targetKey);
}
