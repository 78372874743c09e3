#!/usr/bin/env node
import { paintFor } from '../report/colour';
import { runCommand } from './run';

const { output, messages, status } = runCommand(process.argv.slice(2), paintFor(process.stdout, process.env));
// Whoever reads the output may stop early, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  console.error(`cluster-firewall: the output could not be written: ${error.message}`);
  process.exitCode = 2;
});
process.exitCode = status;
if (output !== '') process.stdout.write(output);
if (messages !== '') process.stderr.write(messages);
