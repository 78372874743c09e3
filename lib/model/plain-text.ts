// Users' text, made to stay on its line in any kind of output.

/** Without the line breaks that would end a comment or a cell, and the control characters that steer a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ').trim();
}
