import type { Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { Modes } from '@muster/screen/modes';
import {
  CSI,
  ESC,
  INCOMPLETE,
  moveTo,
  osc,
  parseSequence,
  sequenceEnd,
  wholeCharacters,
} from '@muster/screen/sequences';

/** The start of a sequence that does more than colour, move or erase. */
const NOTABLE = /\x1b(?!\[[\d;]*[A-Km])/g;
/** Erasing the whole screen at once would make some terminals copy it to their scrollback. */
const CLEAR = `${moveTo(0, 1)}${CSI}J${CSI}H${CSI}2K`;
/** What shows outside the screen, and would stay there: progress, the program's state, the pointer's shape. */
const ORNAMENTS = [
  { code: 9, start: '4;', undo: osc(9, '4;0;') },
  { code: 7501, start: '', undo: osc(7501, 'state=clear') },
  { code: 22, start: '', undo: osc(22, '') },
];
const NOTHING = Buffer.alloc(0);

/** The user's screen. It follows all that it writes, so that it can be put back with no help from a host. */
export class Display {
  #modes = new Modes();
  /** A sequence or a character whose end is still to come. */
  #held: Buffer = NOTHING;
  /** Goes out with the next output, so that the screen is never seen empty. */
  #lead = '';
  /** The screen holds what we drew, and not the user's own last commands. */
  #isOurs = false;
  readonly #undoOrnaments = new Set<string>();
  #title = '';
  #badge = '';
  #fallbackTitle = '';

  constructor(private readonly out: NodeJS.WriteStream) {}

  get size(): Size {
    const { columns, rows } = this.out;
    return { cols: Math.min(Math.max(columns || 80, 2), 1000), rows: Math.min(rows || 24, 500) };
  }

  /** Starts on a blank screen with no modes. What the user had there goes to their scrollback. */
  reset(): void {
    const makeRoom = this.#isOurs ? this.#undo() : '\n'.repeat(this.size.rows - 1);
    this.#lead += makeRoom + CLEAR;
    this.#isOurs = true;
  }

  write(output: Uint8Array | string): void {
    const lead = Buffer.from(this.#lead);
    const fresh =
      typeof output === 'string'
        ? Buffer.from(output)
        : Buffer.from(output.buffer, output.byteOffset, output.length);
    const bytes = lead.length + this.#held.length > 0 ? Buffer.concat([lead, this.#held, fresh]) : fresh;
    const { end, title } = this.#follow(bytes, lead.length);
    this.#lead = '';
    this.#held = Buffer.from(bytes.subarray(end));
    this.out.write(bytes.subarray(0, end));
    this.#title = title ?? this.#title;
    if (title !== undefined && this.#badge) this.#writeTitle();
  }

  /** For sequences that change nothing on the screen. */
  signal(sequence: string): void {
    this.out.write(sequence);
  }

  /** Names the window, until the program gives it a title. */
  name(fallback: string): void {
    [this.#fallbackTitle, this.#title] = [fallback, ''];
    this.#writeTitle();
  }

  /** Puts some words before the program's title. */
  badge(words: string): void {
    if (words === this.#badge) return;
    this.#badge = words;
    this.#writeTitle();
  }

  /** Draws over the last row, so a reset must follow. */
  overlay(text: string): void {
    if (!this.#isOurs) this.reset();
    const { cols, rows } = this.size;
    const bar = `${CSI}0m\x1b(B\x0f${CSI}2K${CSI}7m${` ${printable(text)} `.slice(0, cols)}${CSI}0m`;
    this.#held = NOTHING;
    this.write(`${CSI}?2026l\x1b7${moveTo(0, rows - 1)}${bar}\x1b8`);
  }

  /** Prints rows in place of what we drew, or after the user's own if we drew nothing. */
  replace(rows: readonly string[]): void {
    if (this.#isOurs) this.reset();
    this.write(rows.map((row) => `${row}\r\n`).join(''));
  }

  /** Gives the screen back with no modes, and the cursor at the start of an empty row. */
  release(): void {
    if (!this.#isOurs) return;
    // A row of spaces wraps only if it starts after the first column, so no empty row is left behind.
    const freshRow = `${' '.repeat(this.size.cols)}\r${CSI}J`;
    this.out.write(this.#lead + this.#undo() + [...this.#undoOrnaments].join('') + freshRow);
    this.#undoOrnaments.clear();
    this.#lead = '';
    this.#isOurs = false;
  }

  #undo(): string {
    const undo = this.#modes.undo();
    this.#modes = new Modes();
    this.#held = NOTHING;
    return undo;
  }

  /** Gives the length of what is whole, and the last title in it. */
  #follow(bytes: Buffer, from: number): { end: number; title?: string } {
    const text = bytes.includes(ESC, from) ? bytes.toString('latin1') : '';
    let title: string | undefined;
    NOTABLE.lastIndex = from;
    for (let match; (match = NOTABLE.exec(text));) {
      const end = sequenceEnd(bytes, match.index);
      if (end === INCOMPLETE) return { end: match.index, title };
      const sequence = parseSequence(bytes.toString('utf8', match.index, end));
      this.#modes.follow(sequence);
      NOTABLE.lastIndex = end;
      if (sequence.kind !== 'osc') continue;
      const { code, data } = sequence;
      if (code === 0 || code === 2) title = data;
      const ornament = ORNAMENTS.find((each) => each.code === code && data.startsWith(each.start));
      if (ornament) this.#undoOrnaments.add(ornament.undo);
    }
    return { end: wholeCharacters(bytes), title };
  }

  #writeTitle(): void {
    const parts = [this.#badge, this.#title || this.#fallbackTitle].filter(Boolean);
    this.signal(osc(2, printable(parts.join(' · '))));
  }
}
