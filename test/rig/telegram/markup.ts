/** Telegram's HTML mode, as strictly as its documentation has it. */
const TAGS = new Set(['b', 'strong', 'i', 'em', 'u', 's', 'code', 'pre', 'blockquote']);
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"' };

/** The text that the user sees. It throws what Telegram would answer. */
export function parseHtml(markup: string) {
  const open: string[] = [];
  const text = markup.replace(/<(\/?)(\w+)>|&\w+;|[<>&]/g, (token, closing, tag) => {
    const fits = closing ? open.pop() === tag : TAGS.has(tag) && open.push(tag);
    if (fits) return '';
    if (!tag && ENTITIES[token]) return ENTITIES[token];
    throw new Error(`can't parse entities: unexpected ${token}`);
  });
  if (open.length > 0) throw new Error(`can't parse entities: can't find end tag for ${open[0]}`);
  if (!text.isWellFormed()) throw new Error('text must be encoded in UTF-8');
  if (!text.trim()) throw new Error('message text is empty');
  if (text.length > 4096 || Buffer.byteLength(markup) > 32_768) throw new Error('message is too long');
  return text;
}
