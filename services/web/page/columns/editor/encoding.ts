/** The editor knows only `\n`. What else a file had goes back in when it is saved. */
export interface Encoding {
  mark: boolean;
  /** Every line ends in CRLF. In a mixed file the carriage returns stay in the text, where they are shown. */
  dos: boolean;
}

const MARK = '\uFEFF';

export function decode(content: string): Encoding & { text: string } {
  const mark = content.startsWith(MARK);
  const body = mark ? content.slice(1) : content;
  const dos = body.includes('\n') && !/(?<!\r)\n/.test(body);
  return { mark, dos, text: dos ? body.replaceAll('\r\n', '\n') : body };
}

export function encode(text: string, { mark, dos }: Encoding): string {
  return (mark ? MARK : '') + (dos ? text.replaceAll('\n', '\r\n') : text);
}
