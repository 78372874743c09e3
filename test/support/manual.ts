import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Parser } from 'commonmark';
import { ROOT } from '../../scripts/project';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
export const PAGES = ['README.md', ...docs.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');

/** A page's Markdown nodes of one type, in order. */
export function nodesOf(page: string, type: string): any[] {
  const walker = new Parser().parse(textOf(page)).walker();
  const nodes = [];
  for (let step = walker.next(); step; step = walker.next()) {
    if (step.entering && step.node.type === type) nodes.push(step.node);
  }
  return nodes;
}

export function blocksOf(page: string): { language: string; code: string; line: number }[] {
  return nodesOf(page, 'code_block').map(({ info, literal, sourcepos }) => ({
    language: info,
    code: literal,
    line: sourcepos[0][0],
  }));
}
