import type { Matrix } from '../catalog/user-matrix';
import { parseDocuments } from '../files/documents';
import { type Field, isMapping } from '../files/field';
import { FileValue } from '../files/file-value';
import { readSource } from '../files/source';
import type { InputSyntax } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { Platform } from '../model/matrix';
import { parsePorts, PORTS_EXAMPLES } from '../model/port-text';
import type { Ports } from '../model/ports';
import { checkFormatVersion } from './format-version';
import { textSyntax } from './notation';
import { readMatrix } from './read-matrix';
import { readEntries, readText } from './values';

const LISTS = ['roles', 'outsideParties', 'optionalParties', 'options', 'versions', 'sources', 'destinations'];

/** A matrix has no variables. */
const PLAIN_TEXT: InputSyntax = { ...textSyntax('file'), kindOf: () => 'text' };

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
  const [document, second] = parseDocuments(readSource(path));
  if (second) second.fail('it holds several YAML documents. Keep one matrix in a file.');
  const root = new FileValue(document);
  checkFormatVersion(root.at('formatVersion'), document.get('formatVersion').value, 'matrix file');
  return readMatrixValue(root, 'formatVersion', '$schema');
}

/** A matrix as a file writes it: a whole matrix file, or the `matrix` of a firewall file's entry. */
export function readMatrixValue(root: FileValue, ...ignoredKeys: string[]): { matrix: Matrix; platform: Platform } {
  const fields = fieldsOf(root, ignoredKeys);
  const flows = root
    .at('flows')
    .items()
    .map((flow) => ({ ...fieldsOf(flow), ports: readPortTexts(flow.at('ports')) }));
  const matrix = { ...fields, flows } as Matrix;
  return { matrix, platform: readMatrix(root, matrix, PLAIN_TEXT) };
}

/** A list such as `[tcp 443, udp 53]`. */
export function readPortTexts(list: FileValue): Ports[] {
  return list.items().map((item) => {
    const ports =
      (typeof item.value === 'string' ? parsePorts(item.value) : undefined) ??
      fail(
        'bad-content',
        item,
        `${quote(item.value)} is not a protocol followed by its ports. Give text such as ${PORTS_EXAMPLES}.`,
      );
    return ports._problem === undefined ? ports : fail('bad-content', item, ports._problem);
  });
}

/** A field that is left empty is omitted, and a list of one needs no brackets. */
function fieldsOf(mapping: FileValue, ignoredKeys: readonly string[] = []): object {
  readEntries(mapping, mapping.value);
  const isKept = ({ key, isSet }: Field): boolean => isSet && !ignoredKeys.includes(String(key));
  const valueOf = (field: Field): unknown =>
    LISTS.includes(String(field.key)) && !isMapping(field.value)
      ? field.items().map(({ value }) => value)
      : field.value;
  const kept = mapping.field.members().filter(isKept);
  return Object.fromEntries(kept.map((field) => [field.key, valueOf(field)]));
}
