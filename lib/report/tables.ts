// Tables in which users' text stays text.
import { oneLine } from '../model/plain-text';

export function markdownText(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$]/g, '\\$&');
}

/** The cells are Markdown already. */
export function markdownTable(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [line(heads), `|${'---|'.repeat(heads.length)}`, ...new Set(rows.map(line))].join('\n');
}

export function plainTable(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [heads, ...rows].map((cells) => cells.map(oneLine));
  const widths = heads.map((_, column) => lines.reduce((widest, cells) => Math.max(widest, cells[column].length), 0));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A spreadsheet runs a cell that starts like a formula, so such text gets an apostrophe before it. */
export function csvLine(cells: readonly (string | number | undefined)[]): string {
  const cellOf = (cell: string | number = ''): string => {
    const text = typeof cell === 'number' ? String(cell) : oneLine(cell).replace(/^(?!-1$)[=+\-@]/, "'$&");
    return /[",;]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
  };
  return cells.map((cell) => cellOf(cell)).join(',');
}
