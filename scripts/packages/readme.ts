import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MANIFEST, ROOT } from '../project';
import type { Package } from './list';

const SHARED_SECTIONS = ['Constructs', 'Limits', 'Manual'];

/** The README that npm and Construct Hub show: the framework's guide, amid the parts of ours that have no code. */
export function readmeOf({ name, framework, guide }: Package): string {
  const [opening, ...ours] = sectionsOf('README.md');
  const [, summary] = opening.split('\n\n');
  const sections = sectionsOf(`docs/${guide}`);
  const install = sectionCalled('Install', sections, guide);
  const [, peers] = install.split(/\.tgz (.*)\n/);
  const steps = sections.slice(sections.indexOf(install) + 1);
  return [
    `# ${name}\n\n${summary}\n\nThis is the package of ${MANIFEST.name} for ${framework}.\n\n`,
    `## Install\n\n\`\`\`sh\nnpm install ${name} ${peers}\n\`\`\`\n\n`,
    ...steps.map(linkedFromRoot),
    ...SHARED_SECTIONS.map((title) => sectionCalled(title, ours, 'README.md')),
  ]
    .map((section) => `${section.trim()}\n`)
    .join('\n');
}

function sectionsOf(file: string): string[] {
  return readFileSync(join(ROOT, file), 'utf8').split(/^(?=## )/m);
}

function sectionCalled(title: string, sections: readonly string[], file: string): string {
  const section = sections.find((each) => each.startsWith(`## ${title}\n`));
  if (section) return section;
  throw new Error(`${file} has no section "${title}", which the packages' READMEs take. Restore its heading.`);
}

function linkedFromRoot(section: string): string {
  return section.replace(/\]\((?!https:|#)([^)]+)\)/g, (_, target: string) => `](${posix.join('docs', target)})`);
}
