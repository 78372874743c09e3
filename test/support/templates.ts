// CloudFormation templates, and the inventory that they make.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readInputFiles } from '../../lib/cli/input-files';
import { readInventory } from '../../lib/inventory/read-inventory';
import { fileOf } from './command';
import { emptyFolder } from './scratch';

export const ref = (Ref: string) => ({ Ref });
export const att = (path: string) => ({ 'Fn::GetAtt': path });
export const typed = (Type: string, Properties: object, more = {}) => ({ Type, Properties, ...more });
export const texts = (names: readonly { text: string }[]) => names.map(({ text }) => text);

export function inventoryOf(contents: unknown[], parameters: Record<string, string> = {}) {
  const { documents } = readInputFiles(contents.map((each) => fileOf(each)));
  return readInventory(documents, new Map(Object.entries(parameters)));
}

/** Writes the files side by side, and gives their paths. */
export function filesOf(files: Record<string, object>) {
  const folder = emptyFolder();
  return Object.entries(files).map(([name, content]) => {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return join(folder, name);
  });
}
