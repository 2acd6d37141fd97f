/** Messages as Telegram takes them. All that goes in is plain text, and only this file writes markup. */
import { escapeMarkup, head, shorten } from '@muster/protocol/text';
import * as z from 'zod';

/** Telegram takes 4,096 characters. The rest is for a title and a footer. */
export const ROOM = 3600;
const MAX_LINE = 200;

export const Text = z.object({
  title: z.string().optional(),
  /** Shown as typed, in a fixed width. */
  code: z.string().optional(),
  body: z.string().optional(),
  footer: z.string().optional(),
});
export type Text = z.infer<typeof Text>;

const escape = (text: string): string => escapeMarkup(text.toWellFormed());

/** One message. What does not fit is cut, the body before the code. */
export function html({ title = '', code = '', body = '', footer = '' }: Text): string {
  const shown = shorten(code, ROOM);
  return [
    title && `<b>${escape(shorten(title, MAX_LINE))}</b>`,
    code && `<pre>${escape(shown)}</pre>`,
    escape(shorten(body, ROOM - shown.length)),
    footer && `<i>${escape(shorten(footer, MAX_LINE))}</i>`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A long text as bodies that each fit, cut at a line's or a word's end where one is near. */
export function split(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > ROOM) {
    const most = head(rest, ROOM);
    const end =
      ['\n', ' '].map((gap) => most.lastIndexOf(gap) + 1).find((at) => at > ROOM / 2) ?? most.length;
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest];
}
