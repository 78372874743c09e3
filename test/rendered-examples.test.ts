import { join } from 'node:path';
import { ROOT } from '../scripts/project';
import { RENDERED_EXAMPLES } from '../scripts/rendered-examples';
import { command, reportOf } from './support/command';

test.each(RENDERED_EXAMPLES)('examples/$target is what "npm run docs" renders, with no warning', ({ words }) => {
  expect(command(words, '--check')).toEqual({
    output: expect.stringContaining('is up to date'),
    messages: '',
    status: 0,
  });
});

test('the CloudFormation example passes the check against its firewall file', () => {
  const inExample = (name: string) => join(ROOT, 'examples/cloudformation', name);
  const { lines, status } = reportOf([inExample('template.yaml'), '--firewall', inExample('firewall.yaml')]);
  expect({ lines, status }).toEqual({ lines: [], status: 0 });
});
