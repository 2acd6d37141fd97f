/** Names what the user types. */

/** A key has a name such as `enter` or `ctrl-u`, or is the character itself. A paste is never taken as keys. */
export type Press = { key: string } | { paste: string };

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** A longer paste is cut just past this, which is enough for a field to refuse it. */
export const LONGEST_TEXT = 1 << 20;
const TOKEN = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[\r\x7f]|[^]/uy;
const SEQUENCES: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift-tab',
  '1~': 'home',
  '3~': 'delete',
  '4~': 'end',
  '5~': 'pageup',
  '6~': 'pagedown',
  '7~': 'home',
  '8~': 'end',
  '1;5C': 'ctrl-right',
  '1;5D': 'ctrl-left',
};
const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'esc',
  '\x1b\r': 'ctrl-j',
  '\x1b\x7f': 'ctrl-w',
};

function nameOf(token: string): string {
  const named = CONTROLS[token];
  if (named) return named;
  if (token.startsWith('\x1b')) return SEQUENCES[token.slice(2)] ?? 'unknown';
  return token < ' ' ? `ctrl-${String.fromCharCode(token.charCodeAt(0) + 96)}` : token;
}

/** The character that a key types, if it types one. */
export function characterOf(key: string): string | undefined {
  return /^\P{Cc}$/u.test(key) ? key : undefined;
}

/** Reads whole sequences and characters. Only a paste may go on from one chunk to the next. */
export class PressReader {
  #paste: { kept: string; tail: string } | undefined;

  read(chunk: string): Press[] {
    const presses: Press[] = [];
    for (let rest = chunk; rest;) {
      if (this.#paste) {
        const text = this.#paste.tail + rest;
        const end = text.indexOf(PASTE_END);
        const body = text.slice(0, end === -1 ? -PASTE_END.length : end);
        const kept = this.#paste.kept + body.slice(0, LONGEST_TEXT + 1 - this.#paste.kept.length);
        this.#paste = end === -1 ? { kept, tail: text.slice(body.length) } : undefined;
        if (end === -1) break;
        presses.push({ paste: kept });
        rest = text.slice(end + PASTE_END.length);
        continue;
      }
      TOKEN.lastIndex = 0;
      const token = TOKEN.exec(rest)?.[0] ?? rest;
      if (token === PASTE_START) this.#paste = { kept: '', tail: '' };
      else presses.push({ key: nameOf(token) });
      rest = rest.slice(token.length);
    }
    return presses;
  }
}
