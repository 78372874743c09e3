/** Quoted if need be, so that a shell takes it as one word and as text. */
export function shellWord(text: string): string {
  return /^[\w.,:/=-]+$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}
