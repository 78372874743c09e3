import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MANIFEST, ROOT } from '../project';
import type { Package } from './list';

const SHARED_SECTIONS = ['Constructs', 'Limits', 'Manual'];

/** The README that npm and Construct Hub show: the framework's guide, amid the parts of ours that have no code. */
export function readmeOf({ name, framework, peers, guide }: Package): string {
  const [opening, ...ours] = sectionsOf('README.md');
  const [, summary] = opening.split('\n\n');
  const steps = sectionsOf(`docs/${guide}`).filter((section) => !/^(# |## Install\n)/.test(section));
  return [
    `# ${name}\n\n${summary}\n\nThis is the package of ${MANIFEST.name} for ${framework}.\n\n`,
    `## Install\n\n\`\`\`sh\nnpm install ${[name, ...Object.keys(peers)].join(' ')} tsx\n\`\`\`\n\n`,
    ...steps.map(linkedFromRoot),
    ...SHARED_SECTIONS.map((title) => sectionCalled(title, ours)),
  ]
    .map((section) => `${section.trim()}\n`)
    .join('\n');
}

function sectionsOf(file: string): string[] {
  return readFileSync(join(ROOT, file), 'utf8').split(/^(?=## )/m);
}

function sectionCalled(title: string, sections: readonly string[]): string {
  const section = sections.find((each) => each.startsWith(`## ${title}\n`));
  if (section) return section;
  throw new Error(`README.md has no section "${title}", which the packages' READMEs take. Restore its heading.`);
}

function linkedFromRoot(section: string): string {
  return section.replace(/\]\((?!https:|#)([^)]+)\)/g, (_, target: string) => `](${posix.join('docs', target)})`);
}
