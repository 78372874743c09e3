import { parseDocuments } from '../files/documents';
import { type Field, isMapping } from '../files/field';
import { readSource } from '../files/source';
import type { InputSyntax } from '../model/cluster';
import { quote } from '../model/errors';
import type { Platform } from '../model/matrix';
import { parsePorts, PORTS_EXAMPLES } from '../model/port-text';
import type { Ports } from '../model/ports';
import type { Matrix } from '../catalog/user-matrix';
import { readMatrix } from './read-matrix';
import { readText } from './values';

const FORMAT_VERSION = 1;
const LISTS = ['roles', 'outsideParties', 'optionalParties', 'options', 'versions', 'sources', 'destinations'];

/** A file holds no tokens. */
const PLAIN_TEXT: InputSyntax = { vpcProp: 'vpc', isLookupPending: () => false, kindOf: () => 'text' };

/** A port table of your own, kept in a file that the `cluster-firewall` command reads too. */
export class MatrixFile {
  /**
   * Reads and checks a matrix file, for the `matrix` prop of `MatrixRules`.
   *
   * @param path A YAML or JSON file. A relative path starts at the working directory.
   */
  public static read(path: string): Matrix {
    return readMatrixFile(readText('MatrixFile.read', path)).matrix;
  }

  private constructor() {}
}

export function readMatrixFile(path: string): { matrix: Matrix; platform: Platform } {
  const [root, second] = parseDocuments(readSource(path));
  if (second) second.fail('it holds several YAML documents. Keep one matrix in a file.');

  const version = root.get('formatVersion');
  if (!version.isSet)
    root.fail(`formatVersion is missing. A matrix file has the line "formatVersion: ${FORMAT_VERSION}".`);
  if (version.integer('format version', 1, Infinity) !== FORMAT_VERSION) {
    version.fail(`this release reads format ${FORMAT_VERSION}, not ${quote(version.value)}. Upgrade cluster-firewall.`);
  }

  const flows = root
    .get('flows')
    .items()
    .map((flow) => ({ ...propsOf(flow), ports: flow.get('ports').items().map(readPorts) }));
  const matrix = { ...propsOf(root, 'formatVersion', '$schema'), flows } as Matrix;
  return { matrix, platform: readMatrix(`${root.where}: matrix`, matrix, PLAIN_TEXT) };
}

/** A field that is left empty is omitted, and a list of one needs no brackets. */
function propsOf(mapping: Field, ...ignored: string[]): object {
  const isKept = ({ key, isSet }: Field): boolean => isSet && !ignored.includes(String(key));
  const valueOf = (field: Field): unknown =>
    LISTS.includes(String(field.key)) && !isMapping(field.value)
      ? field.items().map(({ value }) => value)
      : field.value;
  return Object.fromEntries(
    mapping
      .members()
      .filter(isKept)
      .map((field) => [field.key, valueOf(field)]),
  );
}

function readPorts(field: Field): Ports {
  const ports = typeof field.value === 'string' ? parsePorts(field.value) : undefined;
  if (!ports) field.refuse('protocol with its ports', `text such as ${PORTS_EXAMPLES}`);
  return ports._problem === undefined ? ports : field.fail(ports._problem);
}
