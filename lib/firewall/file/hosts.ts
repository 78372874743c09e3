// Reads hosts as a firewall file writes them, into the parts of a `HostSet`.
import { isMapping } from '../../files/field';
import type { FileValue } from '../../files/file-value';
import { unique } from '../../model/collections';
import { fail, quote, wrongType } from '../../model/errors';
import type { Place } from '../../model/host-set';
import { closestTo } from '../../model/suggest';
import { KEYWORDS, LOOKS_LIKE_A_RANGE, NOBODY } from '../notation';
import { readHostForm } from './host-forms';
import { type FirewallFile, membersOf } from './open';
import type { Variables } from './variables';

/** The parties that a name can stand for where it is written. */
export interface PartyScope {
  /** For "did you mean". */
  names(): readonly string[];
  /** Gives nothing if the text names no party. */
  placesOf(text: string, at: FileValue): readonly Place[] | undefined;
}

const HOSTS_NAME = /^[A-Za-z][\w-]*$/;
/** Of names that each refer to the next. */
const LONGEST_CHAIN = 50;
const WAYS_TO_WRITE = `a range such as 192.0.2.0/24, a name from hosts, CLUSTER.ROLE, { group: ID }, anywhere or ${NOBODY}`;

export class HostsReader {
  private readonly named: ReadonlyMap<string, FileValue>;
  private readonly finished = new Map<unknown, readonly Place[]>();
  private readonly begun = new Set<unknown>();

  /** `fileScope` has the parties that can be named anywhere in the file. */
  public constructor(
    file: FirewallFile,
    public readonly variables: Variables,
    private readonly fileScope: PartyScope,
  ) {
    this.named = new Map(membersOf(file.root.at('hosts')).map((value) => [value.key, value]));
    for (const [name, value] of this.named) {
      if (!HOSTS_NAME.test(name))
        fail('bad-hosts', value, `${quote(name)} is not a valid name. Give a letter and then letters, digits, - or _.`);
      if (KEYWORDS.has(name.toLowerCase()))
        fail('bad-hosts', value, `${quote(name)} has a meaning of its own. Choose another name.`);
    }
  }

  /** The values of the `hosts` section. */
  public get definitions(): FileValue[] {
    return [...this.named.values()];
  }

  public read(value: FileValue, scope = this.fileScope): readonly Place[] {
    const given = value.value;
    if (Array.isArray(given)) return unique(value.items().flatMap((item) => this.read(item, scope)));
    if (isMapping(given)) return readHostForm(value, this.variables);
    const text = typeof given === 'string' ? given.trim() : undefined;
    if (text) return this.readWord(text, value, scope);
    const problem = given === null || text === '' ? 'it is empty.' : wrongType(given, 'a range or a name');
    return fail('bad-hosts', value, `${problem} Give ${WAYS_TO_WRITE}.`);
  }

  /** For a value that others refer to. It is read once, however often they do, and may not refer to itself. */
  public readDefinition(value: FileValue): readonly Place[] {
    const key = JSON.stringify(value.field.path);
    const known = this.finished.get(key);
    if (known) return known;
    if (this.begun.has(key))
      fail('bad-hosts', value, `${quote(value.key)} is defined in terms of itself. Give it ranges or groups.`);
    if (this.begun.size >= LONGEST_CHAIN)
      fail(
        'over-limit',
        value,
        `more than ${LONGEST_CHAIN} names each refer to the next. Give ranges or groups sooner.`,
      );
    this.begun.add(key);
    const places = this.read(value);
    this.begun.delete(key);
    this.finished.set(key, places);
    return places;
  }

  private readWord(text: string, at: FileValue, scope: PartyScope): readonly Place[] {
    const asRanges = (texts: readonly string[]): Place[] =>
      texts.map((each) => ({ kind: 'range', range: { text: each }, origin: at }));
    const keyword = KEYWORDS.get(text.toLowerCase());
    const [named, party] = [this.named.get(text), scope.placesOf(text, at)];
    if (keyword && party)
      fail(
        'bad-hosts',
        at,
        `${quote(text)} is a party, and has a meaning of its own too. Write the party as CLUSTER.NAME, or give a list of ranges.`,
      );
    if (keyword) return asRanges(keyword);
    if (named && party)
      fail('bad-hosts', at, `${quote(text)} is both a name in hosts and a party. Rename the one in hosts.`);
    if (named) return this.readDefinition(named);
    if (party) return party;
    const isRange = text.startsWith('$') || LOOKS_LIKE_A_RANGE.test(text) || /^\d/.test(text);
    return isRange ? asRanges(this.variables.texts(at)) : this.refuseWord(text, at, scope);
  }

  private refuseWord(text: string, at: FileValue, scope: PartyScope): never {
    const form = [
      {
        prefix: 'sg-',
        advice: `Write { group: ${text} } to have rules written on it, or { peerGroup: ${text} } to refer to it.`,
      },
      { prefix: 'pl-', advice: `Write { prefixList: ${text}, maxEntries: N }.` },
      { prefix: 'subnet-', advice: `Write { subnet: ${text}, cidr: RANGE }.` },
    ].find(({ prefix }) => text.startsWith(prefix) && text.length < 40);
    const closest = closestTo(text, [...this.named.keys(), ...scope.names(), ...KEYWORDS.keys()]);
    const wayOut =
      form?.advice ??
      (closest === undefined
        ? `Give ${WAYS_TO_WRITE}.`
        : `Did you mean ${quote(closest)}? If it is a security group's name, write { group: NAME }.`);
    return fail('bad-hosts', at, `${quote(text)} is not an address range, a name under hosts, or a party. ${wayOut}`);
  }
}
