// Loaded before each program that the command's benchmark runs. It reports on the fourth file descriptor.
import { writeSync } from 'node:fs';

process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS / 1024)));
