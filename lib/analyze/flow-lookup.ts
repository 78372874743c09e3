import { uniqueBy } from '../model/collections';
import { type DisabledFlow, isOfAddOn } from '../model/table';
import { covers, type Direction, hasPorts, type Traffic, trafficKey } from '../model/traffic';
import { packetsOf } from './packets';
import {
  endsOf,
  type FlowEnd,
  flowEndsAt,
  type PlacedFirewall,
  type PlacedParty,
  touches,
  trafficsFor,
} from './placing/placed-firewall';

export interface Ends {
  readonly enabled: readonly FlowEnd[];
  /** Those of the flows that other option values or add-ons would add. */
  readonly disabled: readonly FlowEnd<DisabledFlow>[];
}

/** Finds the flows at one party that a rule may have been written for. */
export class FlowLookup {
  private readonly all: Ends;
  private readonly byTraffic = new Map<string, Ends>();
  private readonly listeners = new Map<string, readonly FlowEnd[]>();
  private readonly traffics: ReadonlyMap<FlowEnd, readonly Traffic[]>;

  public constructor(firewall: PlacedFirewall, party: PlacedParty) {
    const parties = firewall.clusters.find(({ cluster }) => cluster === party.cluster)?.parties ?? [];
    const enabled = flowEndsAt(firewall, party);
    const disabled = endsOf(party.cluster.table.disabledFlows(), parties).filter(({ near }) => near === party);
    this.all = { enabled, disabled };
    this.traffics = new Map([...enabled, ...disabled].map((end) => [end, trafficsFor(end.flow)]));
  }

  /**
   * One flow for each port range of the traffic on which the party listens. For a balancer, the flow onward to a role
   * stands for it. Where the table has none, those of its other options count, since the option may just be unset.
   */
  public listenersAt(traffic: Traffic): readonly FlowEnd[] {
    const key = trafficKey(traffic);
    let listeners = this.listeners.get(key);
    if (!listeners) {
      const among = (ends: readonly FlowEnd[], direction: Direction): FlowEnd[] =>
        ends.filter((end) => end.direction === direction && hasPorts(end.flow) && touches(end, packetsOf(traffic)));
      const { enabled, disabled } = this.all;
      const onward = among(enabled, 'out').filter(({ near, far }) => !near.isRole && far.isRole);
      const ofOtherOptions = among(
        disabled.filter(({ flow }) => !isOfAddOn(flow)),
        'in',
      );
      const found = [onward, among(enabled, 'in'), ofOtherOptions].find(({ length }) => length > 0) ?? [];
      listeners = uniqueBy(found, ({ flow }) => trafficKey(flow));
      this.listeners.set(key, listeners);
    }
    return listeners;
  }

  public endsCovering(direction: Direction, traffic: Traffic): Ends {
    const key = `${direction} ${trafficKey(traffic)}`;
    let ends = this.byTraffic.get(key);
    if (!ends) {
      // Comparing the protocols keeps a party that may send anything from being the hint for every rule.
      const fits = (end: FlowEnd): boolean | undefined =>
        end.direction === direction &&
        this.traffics.get(end)?.some((each) => each.protocol === traffic.protocol && covers(each, traffic));
      ends = { enabled: this.all.enabled.filter(fits), disabled: this.all.disabled.filter(fits) };
      this.byTraffic.set(key, ends);
    }
    return ends;
  }
}
