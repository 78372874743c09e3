// What the tags, names and description of one group or machine say. No rule is read here.
import { PLATFORMS } from '../catalog';
import { Carrier } from '../inventory/carrier';
import { AWS_ID, type Resource, SecurityGroup } from '../inventory/inventory';
import type { Machine } from '../inventory/machines';
import { unique } from '../model/collections';
import { groupDescription, ROLE_TAG } from '../model/description';
import type { Evidence, Guess } from './discovery';
import * as signs from './signs';

export interface Clues {
  /** Absent if its tags name none, or several. */
  readonly cluster?: string;
  /** By our own tag. */
  readonly role?: Guess<string>;
  readonly kind?: Guess<signs.Kind>;
  /** Keys of `PLATFORMS`. If there are any, it is one of them. */
  readonly certain: readonly Guess<string>[];
  /** Those that it only suggests. */
  readonly named: readonly Guess<string>[];
  readonly installers: readonly Guess<signs.Installer>[];
  /** That it has to do with some Kubernetes. */
  readonly kubernetes?: Evidence;
  /** The words of its names. */
  readonly words: string;
}

interface Text {
  readonly words: string;
  readonly evidence: Evidence;
}

/** `ProdK3sServer` and `prod_k3s.server` both give `prod k3s server`. */
export function wordsOf(text: string): string {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})/g, ' ')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .replace(/(?<=[a-z]{4})(?=\d)/g, ' ')
    .trim();
}

export function cluesOfGroup(group: SecurityGroup): Clues {
  const { role, description } = group;
  const made = Object.keys(PLATFORMS).filter(
    (name) =>
      role !== undefined &&
      !PLATFORMS[name].onlyRole &&
      PLATFORMS[name].roles.includes(role) &&
      description === groupDescription(PLATFORMS[name].name, role),
  );
  return {
    ...cluesOf([group]),
    role: role === undefined ? undefined : { value: role, evidence: [tagOf(group, ROLE_TAG)] },
    certain: made.map((value) => ({
      value,
      evidence: [{ type: 'description', on: group, text: String(description) }],
    })),
  };
}

export function cluesOfMachine({ carrier, parts }: Machine): Clues {
  const clues = cluesOf([carrier, ...parts]);
  if (carrier.kind !== 'eksCluster' && carrier.kind !== 'nodeGroup') return clues;
  const evidence: Evidence[] = [{ type: 'carrier', on: carrier }];
  const kind = { value: carrier.kind === 'eksCluster' ? 'control' : 'worker', evidence } as const;
  return { ...clues, kind, certain: [{ value: 'eks', evidence }], kubernetes: evidence[0] };
}

/** What is left of a group's name without its role: `prod` for `prod-server-sg`. */
export function stemOf(group: SecurityGroup): string {
  const words = wordsOf(namesOf(group).at(0) ?? '').replace(signs.FILLER_WORDS, '');
  return signs.KIND_WORDS.reduce((rest, [, pattern]) => rest.replace(pattern, ''), words)
    .split(' ')
    .filter(Boolean)
    .join('-');
}

function cluesOf(resources: readonly Resource[]): Clues {
  const names = resources.flatMap((on) =>
    namesOf(on).map((text): Text => ({ words: wordsOf(text), evidence: { type: 'name', on, text } })),
  );
  const texts = [...names, ...resources.flatMap(descriptionOf)];
  const tags = resources.flatMap((on) => [...on.tags.keys()].map((key) => tagOf(on, key)));
  const clusterTags = tags.flatMap((tag) => {
    const prefix = signs.CLUSTER_TAG_PREFIXES.find((each) => tag.key.startsWith(each));
    if (prefix !== undefined) return { tag, name: tag.key.slice(prefix.length) };
    return signs.CLUSTER_TAGS.includes(tag.key) ? { tag, name: tag.value } : [];
  });
  const clusters = unique(clusterTags.map(({ name }) => name));
  const saying = (pattern: RegExp): Evidence | undefined => texts.find(({ words }) => pattern.test(words))?.evidence;

  const installers = signs.INSTALLERS.flatMap((value) => {
    const found =
      tags.find((tag) => value.tag?.test(tag.key) && (value.tagValue ?? tag.value) === tag.value) ??
      names.find(({ evidence }) => 'text' in evidence && value.name?.test(evidence.text))?.evidence;
    return found ? { value, evidence: [found] } : [];
  });
  const named = [
    ...installers.map(({ value, evidence }) => ({ value: value.platform, evidence })),
    ...Object.entries(signs.PLATFORM_WORDS).flatMap(([value, pattern]) => {
      const found = saying(pattern);
      return found ? { value, evidence: [found] } : [];
    }),
  ];
  return {
    cluster: clusters.length === 1 ? clusters[0] : undefined,
    kind: kindOf([...tags.flatMap(roleTextOf), ...texts]),
    certain: [],
    named,
    installers,
    kubernetes: clusterTags.at(0)?.tag ?? named.at(0)?.evidence[0] ?? saying(signs.KUBERNETES_WORDS),
    words: names.map(({ words }) => words).join(' '),
  };
}

/** The first text that names a kind decides, but `prod-cluster` gives way to a later one that says more. */
function kindOf(texts: readonly Text[]): Guess<signs.Kind> | undefined {
  const kinds = texts.flatMap(({ words, evidence }) => {
    const [value] = signs.KIND_WORDS.find(([, pattern]) => pattern.test(words)) ?? [];
    return value ? { value, evidence: [evidence] } : [];
  });
  return kinds.find(({ value, evidence }) => value !== 'shared' && evidence[0].type !== 'description') ?? kinds.at(0);
}

/** The name that a person gave comes before a logical ID or an address. */
function namesOf(resource: Resource): string[] {
  const given = resource instanceof SecurityGroup ? resource.groupName : undefined;
  const others = [resource.name.text, ...(resource instanceof Carrier ? resource.aliases : [])];
  return unique([resource.tags.get('Name') ?? [], given ?? [], others].flat()).filter((text) => !AWS_ID.test(text));
}

/** "Workers, with SSH from the bastion" is about the workers. */
function descriptionOf(on: Resource): Text[] {
  const text = on instanceof SecurityGroup ? on.description : undefined;
  if (text === undefined) return [];
  const [words] = wordsOf(text).split(/\b(?:from|to|between|with)\b/);
  return [{ words, evidence: { type: 'description', on, text } }];
}

function roleTextOf(evidence: Evidence & { readonly type: 'tag' }): Text[] {
  const { key, value } = evidence;
  if (signs.WORKER_TAGS.includes(key)) return [{ words: 'worker', evidence }];
  if (key.startsWith(signs.ROLE_TAG_PREFIX)) return [{ words: wordsOf(key), evidence }];
  return key === ROLE_TAG || signs.ROLE_TAGS.test(key) ? [{ words: wordsOf(value), evidence }] : [];
}

function tagOf(on: Resource, key: string): Evidence & { readonly type: 'tag' } {
  return { type: 'tag', on, key, value: on.tags.get(key) ?? '' };
}
