import { CSI, osc, type Sequence } from './sequences.ts';

export const MOUSE_TRACKING = [9, 1000, 1002, 1003];
const MOUSE_ENCODINGS = [1005, 1015, 1006, 1016];
const ALTERNATE_SCREEN = [47, 1047, 1049];
const ON_BY_DEFAULT = [7, 25];
export const SYNCHRONIZED = 2026;
const SWITCHES = [1, 5, 6, 12, 45, 66, 1004, 1007, 1036, 2004, SYNCHRONIZED, 2031];
/** The private modes that are restored on attach and undone on detach. */
const TRACKED = new Set([...SWITCHES, ...ON_BY_DEFAULT, ...MOUSE_TRACKING, ...MOUSE_ENCODINGS]);
/** What a soft reset (DECSTR) puts back. */
const SOFT = [1, 6, 7, 25, 45, 66];
/** As in kitty, a push onto a full stack of keyboard flags forgets the oldest. */
const MAX_KITTY_DEPTH = 8;
/** A longer value is no colour, and is not remembered. */
const MAX_COLOR_LENGTH = 64;

/**
 * What a program has switched on in its terminal. The host follows it to put a new viewer in the same
 * state, and a viewer follows it to leave the user's terminal as it was.
 */
export class Modes {
  /** The mode that opened the alternate screen, or 0 on the main screen. */
  alternate = 0;
  modifyOtherKeys = 0;
  cursorShape = 0;
  insert = false;
  /** Colours that the program chose, by what it would ask for: `11`, or `4;196` in the palette. */
  readonly colors = new Map<string, string>();
  /** The private modes that are not at their default, oldest change first. */
  readonly #changed = new Set<number>();
  #newline = false;
  /** Each screen has its own stack of kitty keyboard flags, whose first entry was never pushed. */
  #kitty = { main: [0], alternate: [0] };

  get kittyFlags(): number {
    return this.#kittyStack.at(-1) ?? 0;
  }

  get #kittyStack(): number[] {
    return this.alternate ? this.#kitty.alternate : this.#kitty.main;
  }

  /** Undefined for a mode that is not followed. */
  isSet(mode: number): boolean | undefined {
    if (ALTERNATE_SCREEN.includes(mode)) return this.alternate !== 0;
    return TRACKED.has(mode) ? this.#changed.has(mode) !== ON_BY_DEFAULT.includes(mode) : undefined;
  }

  follow(sequence: Sequence): void {
    if (sequence.kind === 'csi') this.#followCsi(sequence.name, sequence.params);
    else if (sequence.kind === 'osc') this.#followColors(sequence.code, sequence.data);
    else if (sequence.kind === 'esc' && sequence.data === 'c') this.#reset();
    else if (sequence.kind === 'esc' && /^[=>]$/.test(sequence.data)) this.#set(66, sequence.data === '=');
  }

  /** The keyboard flags of one screen, to be written while that screen shows. */
  restoreKitty(screen: 'main' | 'alternate'): string {
    const [base, ...pushed] = this.#kitty[screen];
    return (base ? `${CSI}=${base}u` : '') + pushed.map((flags) => `${CSI}>${flags}u`).join('');
  }

  /** Sets every mode in a fresh terminal but those in `except`, the screen, insertion and kitty's keys. */
  restore(except: readonly number[] = []): string {
    const modes = [...this.#changed].filter((mode) => !except.includes(mode));
    return [
      ...modes.map((mode) => privateMode(mode, !ON_BY_DEFAULT.includes(mode))),
      ...[...this.colors].map(([name, value]) => `\x1b]${name};${value}\x1b\\`),
      this.#newline ? `${CSI}20h` : '',
      this.modifyOtherKeys ? `${CSI}>4;${this.modifyOtherKeys}m` : '',
      this.cursorShape ? `${CSI}${this.cursorShape} q` : '',
    ].join('');
  }

  /** Puts a terminal that followed the same output back to its defaults, on the main screen. */
  undo(): string {
    // Dropping the scroll region or the origin mode sends the cursor home, so it is saved around them.
    const margins = `\x1b7${CSI}r\x1b8${this.#changed.has(6) ? privateMode(6, false) : ''}`;
    const leave = undoKitty(this.#kitty.alternate) + `${CSI}r` + privateMode(this.alternate, false);
    const modes = [...this.#changed].filter((mode) => mode !== 6).reverse();
    return [
      this.alternate ? leave : '',
      margins,
      undoKitty(this.#kitty.main),
      ...modes.map((mode) => privateMode(mode, ON_BY_DEFAULT.includes(mode))),
      ...[...this.colors.keys()].map((name) => resetColor(name)),
      this.insert ? `${CSI}4l` : '',
      this.#newline ? `${CSI}20l` : '',
      this.modifyOtherKeys ? `${CSI}>4;0m` : '',
      this.cursorShape ? `${CSI}0 q` : '',
      `${CSI}0m${osc(8, ';')}\x1b(B\x1b)B\x0f`,
    ].join('');
  }

  #followCsi(name: string, params: number[]): void {
    const [first = 0, second] = params;
    if (name === '?h' || name === '?l') {
      for (const mode of params) this.#set(mode, name === '?h');
    } else if (name === 'h' || name === 'l') {
      if (params.includes(4)) this.insert = name === 'h';
      if (params.includes(20)) this.#newline = name === 'h';
    } else if (name === '>m' || name === '>n') {
      if (first === 4 || params.length === 0) this.modifyOtherKeys = second ?? 0;
    } else if (name === ' q') {
      this.cursorShape = first;
    } else if (name === '!p') {
      for (const mode of SOFT) this.#changed.delete(mode);
      this.insert = false;
    } else if (name.endsWith('u')) {
      this.#followKitty(name, first, second);
    }
  }

  #followKitty(name: string, value: number, how = 1): void {
    const stack = this.#kittyStack;
    if (name === '>u') {
      if (stack.push(value) > MAX_KITTY_DEPTH) stack.splice(1, 1);
    } else if (name === '<u') {
      stack.length = Math.max(0, stack.length - (value || 1));
      if (stack.length === 0) stack.push(0);
    } else if (name === '=u') {
      const flags = this.kittyFlags;
      stack[stack.length - 1] = how === 2 ? flags | value : how === 3 ? flags & ~value : value;
    }
  }

  #set(mode: number, on: boolean): void {
    if (ALTERNATE_SCREEN.includes(mode)) this.alternate = on ? this.alternate || mode : 0;
    if (!TRACKED.has(mode)) return;
    // Tracking is one setting in a terminal: switching any kind off switches it off.
    if (!on && MOUSE_TRACKING.includes(mode)) for (const kind of MOUSE_TRACKING) this.#changed.delete(kind);
    this.#changed.delete(mode);
    if (on !== ON_BY_DEFAULT.includes(mode)) this.#changed.add(mode);
  }

  #followColors(code: number, data: string): void {
    for (const [name, value] of colorArguments(code, data)) {
      if (value !== '?' && value.length <= MAX_COLOR_LENGTH) this.colors.set(name, value);
    }
    if (code >= 110 && code <= 112) this.colors.delete(`${code - 100}`);
    if (code !== 104) return;
    const indexes = data ? data.split(';').map((index) => `4;${index}`) : [...this.colors.keys()];
    for (const name of indexes) if (name.startsWith('4;')) this.colors.delete(name);
  }

  #reset(): void {
    this.alternate = this.modifyOtherKeys = this.cursorShape = 0;
    this.insert = this.#newline = false;
    this.#changed.clear();
    this.#kitty = { main: [0], alternate: [0] };
  }
}

/** The colours that an OSC 4, 10, 11 or 12 names, each with its new value or `?`. */
export function colorArguments(code: number, data: string): [name: string, value: string][] {
  if (code >= 10 && code <= 12) return data.split(';', 13 - code).map((value, at) => [`${code + at}`, value]);
  if (code !== 4) return [];
  return [...data.matchAll(/\b(\d+);([^;]+)/g)]
    .filter(([, index]) => Number(index) < 256)
    .map(([, index, value = '']) => [`4;${Number(index)}`, value]);
}

export function privateMode(mode: number, on: boolean): string {
  // More terminals know the keypad's older switch.
  if (mode === 66) return on ? '\x1b=' : '\x1b>';
  return `${CSI}?${mode}${on ? 'h' : 'l'}`;
}

function undoKitty([base, ...pushed]: number[]): string {
  return (pushed.length > 0 ? `${CSI}<${pushed.length}u` : '') + (base ? `${CSI}=0u` : '');
}

function resetColor(name: string): string {
  return name.startsWith('4;') ? osc(104, name.slice(2)) : osc(100 + Number(name));
}
