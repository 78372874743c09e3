// The fields that an extra flow and a row of a user's matrix share.
import type { InputSyntax } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { Origin } from '../model/origin';
import type { Ports } from '../model/ports';
import { inNotation } from './notation';
import { readPorts } from './settings';
import { readList, readText } from './values';

export function readPortList(
  where: Origin,
  value: readonly Ports[] | undefined,
  { notation }: InputSyntax,
): readonly Ports[] {
  const list = readList(where, value);
  if (list.length === 0)
    fail('bad-ports', where, inNotation(notation, 'no port is listed. List some, or Ports.allTraffic() for all.'));
  for (const ports of list) readPorts(where, ports);
  return list;
}

export function readPurpose(where: Origin, value: unknown, syntax: InputSyntax): string {
  const purpose = readText(where, value);
  if (purpose.trim() === '') fail('bad-text', where, `${quote(purpose)} is empty. Say what the flow is for.`);
  if (['token', 'list'].includes(syntax.kindOf(purpose))) {
    fail(
      'bad-text',
      where,
      `${quote(purpose)} holds a token, which might not fit a rule's description. Give plain text.`,
    );
  }
  return purpose;
}
