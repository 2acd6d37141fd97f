/** Sorts what the user's terminal sends. Text here is Latin-1, one character for each byte. */
import { inputKind } from '@muster/face/attach/input';

export type Input =
  /** Keys and pastes, for the program. */
  | { kind: 'keys'; data: string }
  /** Focus, the mouse and released keys: for the program, but no sign that the user wants to type here. */
  | { kind: 'reports'; data: string }
  /** The answer to one of the viewer's own questions. The program's never reach this terminal. */
  | { kind: 'answer'; data: string }
  /** The key after the prefix, in lower case. It is empty for one that is no character. */
  | { kind: 'command'; key: string };

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const TOKEN =
  /\x1b\[M[^]{3}|\x1b\[[0-?]*[ -/]*[@-LN-~]|\x1b\[[0-?]+M|\x1b\]\d[ -~]*(?:\x07|\x1b\\)|\x1b[O[]?[ -~]|[\xc0-\xff][\x80-\xbf]*|[^]/y;
const UNFINISHED = /\x1b(?:\[M[^]{0,2}|\[[0-?]{0,64}|\][ -~]{0,64}\x1b?)?$/;
const ANSWER = /^\x1b(?:\]\d+;|\[0n|\[6;\d+;\d+t)/;
const KITTY_KEY =
  /^\x1b\[(?<code>\d+)(?::\d*(?::(?<base>\d+))?)?(?:;(?<modifiers>\d*)(?::\d)?(?:;[\d:]*)?)?u$/;
const XTERM_KEY = /^\x1b\[27;(?<modifiers>\d+);(?<code>\d+)~$/;
const [SHIFT, CONTROL, LOCKS] = [1, 4, 64 | 128];

interface Key {
  /** What it is called in this layout, and in the standard one. */
  names: string[];
  modifiers: number;
}

function decodeKey(token: string): Key {
  const { code, base = code, modifiers } = (KITTY_KEY.exec(token) ?? XTERM_KEY.exec(token))?.groups ?? {};
  if (code === undefined) {
    const isControl = token.length === 1 && token < ' ';
    const name = isControl ? String.fromCharCode(token.charCodeAt(0) + 64) : token;
    return { names: [name.toLowerCase()], modifiers: isControl ? CONTROL : 0 };
  }
  const names = [code, base].map((each) => String.fromCharCode(Number(each)).toLowerCase());
  return { names, modifiers: ((Number(modifiers) || 1) - 1) & ~LOCKS };
}

/** With kitty's protocol, pressing Ctrl or Shift alone can be an event. */
function isModifier({ names: [name = ''] }: Key): boolean {
  return name >= '\ue061' && name <= '\ue06e';
}

export class KeyReader {
  #held = '';
  #afterPrefix = false;
  /** Inside a paste, its last few bytes, where its end marker may have begun. */
  #pasteTail: string | undefined;

  /** `prefix` is a setting's value, such as `ctrl-\`. */
  constructor(public prefix: string) {}

  /** The input stopped inside a sequence. If no more comes soon, call `flush`. */
  get isWaiting(): boolean {
    return this.#held !== '';
  }

  read(chunk: string): Input[] {
    const text = this.#held + chunk;
    // Esc alone is a key, and must not wait.
    this.#held = text === '\x1b' ? '' : (UNFINISHED.exec(text.slice(-80))?.[0] ?? '');
    return this.#sort(text.slice(0, text.length - this.#held.length));
  }

  flush(): Input[] {
    const text = this.#held;
    this.#held = '';
    return this.#sort(text);
  }

  #sort(text: string): Input[] {
    const inputs: Input[] = [];
    for (let at = 0; at < text.length;) {
      const pasted = this.#takePasted(text, at);
      TOKEN.lastIndex = at;
      const data = pasted || (TOKEN.exec(text)?.[0] ?? text.slice(at));
      const input: Input | undefined = pasted ? { kind: 'keys', data } : this.#sortToken(data);
      const last = inputs.at(-1);
      if (input?.kind === 'keys' && last?.kind === 'keys') last.data += input.data;
      else if (input) inputs.push(input);
      at += data.length;
    }
    return inputs;
  }

  #takePasted(text: string, at: number): string {
    if (this.#pasteTail === undefined) return '';
    const tail = this.#pasteTail;
    const seen = tail + text.slice(at);
    const end = seen.indexOf(PASTE_END);
    this.#pasteTail = end === -1 ? seen.slice(-PASTE_END.length) : undefined;
    return seen.slice(tail.length, end === -1 ? undefined : end + PASTE_END.length);
  }

  #sortToken(data: string): Input | undefined {
    if (ANSWER.test(data)) return { kind: 'answer', data };
    const key = decodeKey(data);
    if (inputKind(data) === 'reports' || isModifier(key)) return { kind: 'reports', data };
    const afterPrefix = this.#afterPrefix;
    const isPrefix = this.#isPrefix(key);
    this.#afterPrefix = isPrefix && !afterPrefix;
    if (data === PASTE_START) this.#pasteTail = '';
    if (this.#afterPrefix) return undefined;
    if (!afterPrefix || isPrefix || data === PASTE_START) return { kind: 'keys', data };
    return { kind: 'command', key: key.names.findLast((name) => name.length === 1 && name > ' ') ?? '' };
  }

  #isPrefix({ names, modifiers }: Key): boolean {
    const name = this.prefix.slice(-1);
    const needsShift = '^_'.includes(name);
    return names.includes(name) && (modifiers === CONTROL || (needsShift && modifiers === (CONTROL | SHIFT)));
  }
}
