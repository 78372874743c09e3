import { unique } from '../model/collections';
import type { InputSyntax } from '../model/cluster';
import { fail, quote } from '../model/errors';
import { annotated, type Origin } from '../model/origin';
import type { Ports } from '../model/ports';
import type { Edition, Platform, Row } from '../model/matrix';
import { flags, OPTIONAL, sshRow } from '../catalog/common';
import type { Matrix, MatrixFlow } from '../catalog/user-matrix';
import { compareVersions, parseVersion } from './edition';
import { readPortList, readPurpose } from './flow-fields';
import { SSH_CLIENTS } from './inputs';
import { describePorts } from './notation';
import { readGroupText } from './text';
import { readBoolean, readList, readText, refuseUnknownKeys } from './values';

/** These leave room for a role and the matrix's name in a group's description. */
const NAME = /^[A-Za-z][\w-]{0,63}$/;
const LONGEST_TITLE = 128;
const MINOR_VERSION = /^(0|[1-9]\d*)\.(0|[1-9]\d*)$/;

const MATRIX_FIELDS: readonly (keyof Matrix)[] = [
  'name',
  'roles',
  'outsideParties',
  'optionalParties',
  'options',
  'versions',
  'flows',
];
const FLOW_FIELDS: readonly (keyof MatrixFlow)[] = [
  'sources',
  'destinations',
  'ports',
  'purpose',
  'citation',
  'option',
  'versions',
  'oneWay',
];

/** What the matrix's rows may name. */
type Declared = Readonly<Record<'party' | 'option' | 'version', ReadonlySet<string>>>;

/** Checks a user's matrix, and makes it a platform like the vendors'. */
export function readMatrix(where: Origin, matrix: Matrix, syntax: InputSyntax): Platform {
  refuseUnknownKeys(where, matrix, MATRIX_FIELDS);
  const name = readTitle(where.at('name'), matrix.name, syntax);

  const party = new Set<string>();
  const roles = readNames(where.at('roles'), matrix.roles, party);
  if (roles.length === 0)
    fail('bad-matrix', where.at('roles'), 'no role is listed. Name at least one kind of machine.');
  const outsideParties = Object.fromEntries([
    ...readNames(where.at('outsideParties'), matrix.outsideParties, party).map((each) => [each, {}]),
    ...readNames(where.at('optionalParties'), matrix.optionalParties, party).map((each) => [each, OPTIONAL]),
    [SSH_CLIENTS, OPTIONAL],
  ]);
  // Parties and options share one set of names, as they do among a vendor's props.
  const options = readNames(where.at('options'), matrix.options, new Set(party));
  const versions = readVersions(where.at('versions'), matrix.versions);

  const declared = { party, option: new Set(options), version: new Set(versions) };
  const flows = readList(where.at('flows'), matrix.flows).map((flow, index) =>
    readFlow(where.at('flows').at(index), flow, { declared, syntax, place: `flows[${index}] of the matrix ${name}` }),
  );
  if (flows.length === 0) fail('bad-matrix', where.at('flows'), 'no flow is listed. List at least one.');

  const editionOf = (version?: string): Edition => ({
    version,
    outsideParties,
    options: flags(...options),
    rows: [...flows.filter((flow) => flow.versions?.includes(String(version)) ?? true), sshRow(roles)],
    errata: [],
  });
  const editions = versions.length > 0 ? versions.map(editionOf) : [editionOf()];
  return { name, roles, editions, matrixFields: fieldsOf(matrix) };
}

/** A copy, with the ports as text. */
function fieldsOf(matrix: Matrix): object {
  const asText = (key: string, value: unknown): unknown =>
    key === 'ports' ? (value as Ports[]).map(({ _traffic }) => describePorts(_traffic)) : value;
  return JSON.parse(JSON.stringify(matrix, asText)) as object;
}

function readFlow(
  where: Origin,
  flow: MatrixFlow,
  context: { declared: Declared; syntax: InputSyntax; place: string },
): Row & Pick<MatrixFlow, 'versions'> {
  refuseUnknownKeys(where, flow, FLOW_FIELDS);
  const purpose = readPurpose(where.at('purpose'), flow.purpose, context.syntax);
  const at = (field: keyof MatrixFlow): Origin => annotated(where.at(field), quote(purpose));
  const known = (field: keyof MatrixFlow, kind: keyof Declared, names: readonly string[]): string[] => {
    const all = context.declared[kind];
    if (readList(at(field), names).length === 0)
      fail('bad-matrix', at(field), `no ${kind} is listed. List at least one.`);
    return names.map((name) => {
      if (all.has(name)) return name;
      const others = all.size > 0 ? `, or give one of: ${[...all].join(', ')}` : '';
      return fail(
        'bad-matrix',
        at(field),
        `${quote(name)} is not a declared ${kind}. Declare it in the matrix${others}.`,
      );
    });
  };
  return {
    from: known('sources', 'party', flow.sources),
    to: known('destinations', 'party', flow.destinations),
    ports: readPortList(at('ports'), flow.ports, context.syntax),
    purpose,
    citation: { title: flow.citation === undefined ? context.place : readText(at('citation'), flow.citation) },
    when: flow.option === undefined ? undefined : { [known('option', 'option', [flow.option])[0]]: true },
    versions: flow.versions === undefined ? undefined : known('versions', 'version', flow.versions),
    oneWay: readBoolean(at('oneWay'), flow.oneWay, false),
  };
}

function readTitle(where: Origin, value: unknown, syntax: InputSyntax): string {
  const title = readGroupText(where, value, syntax);
  if (syntax.kindOf(title) === 'text' && title.trim() !== '' && title.length <= LONGEST_TITLE) return title;
  return fail(
    'bad-matrix',
    where,
    `${quote(title)} is not a valid name. Give plain text of 1 to ${LONGEST_TITLE} characters.`,
  );
}

/** Adds the names to those that are `taken`. */
function readNames(where: Origin, names: readonly string[] | undefined, taken: Set<string>): string[] {
  return readList(where, names).map((name) => {
    if (!NAME.test(readText(where, name))) {
      fail(
        'bad-matrix',
        where,
        `${quote(name)} is not a valid name. Give a letter and then up to 63 letters, digits, - or _.`,
      );
    }
    // The constructs library takes a child with such a name for one that it already has.
    if (name in Object.prototype)
      fail('bad-matrix', where, `${quote(name)} is reserved by JavaScript. Choose another name.`);
    if (name === SSH_CLIENTS)
      fail('bad-matrix', where, `${quote(name)} is a prop of every construct. Use that, or another name.`);
    if (taken.has(name))
      fail('bad-matrix', where, `${quote(name)} is declared twice. Give each party and option its own name.`);
    taken.add(name);
    return name;
  });
}

/** Oldest first. */
function readVersions(where: Origin, versions: readonly string[] | undefined): string[] {
  return unique(readList(where, versions))
    .map((text) => {
      const version = parseVersion(text);
      if (version && MINOR_VERSION.test(text)) return { text, ...version };
      return fail(
        'bad-matrix',
        where,
        `${quote(text)} is not a valid version. Give major.minor as text, such as '3.10'.`,
      );
    })
    .sort(compareVersions)
    .map(({ text }) => text);
}
