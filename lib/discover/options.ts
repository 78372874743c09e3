// Finds the values of a platform's options. An option leaves its default only for a port that nothing else explains,
// so that a blocked flow stays missing, and a rule that is too wide stays excess.
import { HTTPS, HTTPS_PORT } from '../catalog/common';
import type { Rule } from '../inventory/inventory';
import { unique } from '../model/collections';
import { type Option, type OptionValue, type Setting, valuesOf } from '../model/matrix';
import { partiesOfKind } from '../model/table';
import { hasPorts } from '../model/traffic';
import { wordsOf } from './clues';
import type { Evidence } from './discovery';
import { type Fit, Fitter, type GroupSets } from './fit';
import { API_TRAFFIC, inboundOf, isAbout, isDescribedAs, isOpenToWorld } from './ports';
import { ROUNDING } from './roles';
import { API_PORT_OPTION, PLUGIN_OPTION, RISKY_OPTIONS, ROLES_OF_KIND } from './signs';
import { type Options, optionsInForce, type Product, settled, tableOf } from './tables';

/** Of two tables that fit alike, the one with fewer options set is the likelier. */
const OPTION_COST = 0.05;
const MENTION_WORTH = 0.2;

interface Trial extends Fit {
  readonly values: Options;
}

export class OptionSearch {
  private readonly fitter: Fitter;
  private readonly rules: readonly Rule[];
  private readonly words: string;

  /** `given` are not searched. */
  public constructor(
    private readonly product: Product,
    private readonly sets: GroupSets,
    private readonly given: Options,
  ) {
    this.fitter = new Fitter(sets, false);
    this.rules = unique([...sets.values()].flat(2))
      .flatMap(({ rules }) => rules)
      .filter((rule) => !isOpenToWorld(rule));
    this.words = ` ${wordsOf(unique(this.rules.flatMap(({ description, id }) => [description, id])).join(' '))} `;
  }

  /** The best values, and how much better they fit than the defaults. */
  public search(): { readonly values: Options; readonly gain: number } {
    const start = this.trial(this.given);
    const best = this.improve(this.trial(new Map([...this.portsSeen(start.values), ...this.given])), () => true);
    const values = settled(this.product.edition, new Map([...this.portsSeen(best.values), ...best.values]));
    return { values, gain: this.trial(values).score - start.score };
  }

  /** The ports that would be unexplained without the value. */
  public evidenceFor(values: Options, name: string): Evidence[] {
    const [chosen, other] = [values, new Map([...values].filter(([each]) => each !== name))].map((each) =>
      this.trial(each),
    );
    const value = values.get(name);
    const rules = typeof value === 'number' ? this.rules.filter(({ traffic }) => traffic.fromPort === value) : [];
    const traffics = [...rules, ...gainedRules(chosen, other)].map(({ traffic }) => traffic);
    return [traffics.length > 0 ? { type: 'ports', traffics } : { type: 'default' }];
  }

  /** Takes the best change for as long as there is one. A change brings the best values of the options under it. */
  private improve(from: Trial, isSearched: (option: Option) => boolean): Trial {
    const changes = [...optionsInForce(this.product.edition, from.values).values()]
      .filter((option) => !option.isList && !this.given.has(option.name) && isSearched(option))
      .flatMap(({ name, choices = [], value }) =>
        choices
          .filter((choice) => choice !== value)
          .map((choice) =>
            this.improve(this.trial(new Map([...from.values, [name, choice]])), ({ when = {} }) => name in when),
          ),
      )
      .filter((next) => next.score > from.score + ROUNDING && gainedRules(next, from).length > 0)
      .filter((next) => this.hasItsPods(next.values) && !isRash(next, from));
    // Of equals the last counts: Canal is listed before the Flannel that it is made of.
    const best = changes.reduce((a, b) => (b.score > a.score - ROUNDING ? b : a), from);
    return best === from ? from : this.improve(best, isSearched);
  }

  private trial(wanted: Options): Trial {
    const values = settled(this.product.edition, wanted);
    const fit = this.fitter.fit(tableOf(this.product, values));
    const isMentioned = this.words.includes(` ${wordsOf(String(values.get(PLUGIN_OPTION)))} `);
    return { ...fit, values, score: fit.score - OPTION_COST * values.size + (isMentioned ? MENTION_WORTH : 0) };
  }

  /** A pod network without a full tunnel needs the pods' addresses, which only a construct's rules show. */
  private hasItsPods(values: Options): boolean {
    const table = tableOf(this.product, values);
    const [pods] = partiesOfKind(table, 'pods');
    const flows = table.flows.filter(({ source }) => source === pods);
    const shows = (rule: Rule): boolean => !!rule.peer.cidr && flows.some((flow) => isDescribedAs(rule, flow));
    return flows.length === 0 || !!table.outsideParties.get(pods)?.defaultRanges || this.rules.some(shows);
  }

  /** The options that are ports, as far as the rules show them. */
  private portsSeen(values: Options): [string, Setting][] {
    const { edition } = this.product;
    const inForce = optionsInForce(edition, values);
    const holds = ([name, wanted]: [string, Setting]): boolean =>
      valuesOf(wanted).includes(inForce.get(name)?.value as OptionValue);
    const described = edition.rows
      .filter(({ when = {}, ports }) => ports.some((each) => 'option' in each) && Object.entries(when).every(holds))
      .flatMap((row) => {
        const [port, ...more] = row.ports;
        if (!('option' in port) || more.length > 0 || inForce.get(port.option)?.choices) return [];
        const usual = port.usual ?? inForce.get(port.option)?.defaultChoice;
        return this.rules
          .filter((rule) => isDescribedAs(rule, row) && rule.traffic.protocol === port.protocol)
          .flatMap(({ traffic }) => (hasPorts(traffic) && traffic.fromPort === traffic.toPort ? traffic.fromPort : []))
          .filter((seen, _, all) => seen !== usual && unique(all).length === 1)
          .map((seen): [string, Setting] => [port.option, seen]);
      });
    return this.hasApiOnHttps() ? [[API_PORT_OPTION, HTTPS_PORT], ...described] : described;
  }

  /** No rule has the API's usual port, and the workers may call the control plane on that of HTTPS. */
  private hasApiOnHttps(): boolean {
    const [control, workers] = (['control', 'worker'] as const).map((kind) =>
      (ROLES_OF_KIND[kind] ?? []).flatMap((role) => this.sets.get(role) ?? []).flat(),
    );
    const rules = control.flatMap(inboundOf);
    const isFromWorkers = ({ peer }: Rule): boolean => workers.some(({ name }) => name.key === peer.name.key);
    return (
      !rules.some((rule) => isAbout(rule, API_TRAFFIC)) &&
      rules.some((rule) => isAbout(rule, HTTPS._traffic) && isFromWorkers(rule))
    );
  }
}

/** Only a construct's own description of a rule shows a risky option. */
function isRash(next: Trial, from: Trial): boolean {
  const isRisky = RISKY_OPTIONS.some((name) => next.values.get(name) === true && from.values.get(name) !== true);
  return isRisky && !gainedRules(next, from).some((rule) => next.described.has(rule));
}

function gainedRules(next: Fit, from: Fit): Rule[] {
  return [...next.known].filter(
    (rule) => !from.known.has(rule) || (next.described.has(rule) && !from.described.has(rule)),
  );
}
