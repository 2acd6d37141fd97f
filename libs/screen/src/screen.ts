import type { Appearance } from '@muster/protocol/attach';
import type { Frame, Report, Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { Brush } from './brush.ts';
import { draw } from './draw.ts';
import { Emulator } from './emulator.ts';
import { Modes } from './modes.ts';
import { answer } from './queries.ts';
import { Reports } from './reports.ts';
import { INCOMPLETE, osc, parseSequence, sequenceEnd, wholeCharacters } from './sequences.ts';
import { snapshot } from './snapshot.ts';
import { dimSpans, joinWrapped, rowsOf, rowText } from './text.ts';

/** A thousand rows cost about 2 MB. Older history is the journal's. */
export const SCROLLBACK = 1000;
/** Room for a large clipboard write or a picture. A longer sequence is dropped, up to its end. */
const MAX_SEQUENCE = 1 << 20;
const NOTHING = Buffer.alloc(0);

export interface ScreenOptions extends Size {
  scrollback?: number;
  /** Takes the answers to the program's queries. Leave it out to replay output in silence. */
  reply?: (data: string) => void;
  /**
   * Takes each line, with its wrapped rows joined, once it has scrolled off the main screen. The line then
   * leaves the scrollback, so these lines followed by `lines()` are the whole history.
   */
  scrolledOff?: (line: string) => void;
}

/** One terminal's emulator. Every reader sees all that was written before it. */
export class Screen {
  /** Grows whenever output or a resize may have changed the screen. */
  revision = 0;
  /** The writer's colours, for programs that ask. */
  appearance: Appearance = { colors: {} };
  /** Takes each write to the clipboard, as its whole sequence. Other viewers must not get it. */
  onClipboard: ((sequence: string) => void) | undefined;
  readonly modes = new Modes();
  readonly emulator: Emulator;
  readonly #reports = new Reports();
  readonly #options: ScreenOptions;
  #pending: Buffer = NOTHING;

  constructor(options: ScreenOptions) {
    this.#options = options;
    const scrollback = options.scrolledOff ? SCROLLBACK : (options.scrollback ?? SCROLLBACK);
    this.emulator = new Emulator(options, scrollback, options.scrolledOff && (() => this.#handOver()));
  }

  get size(): Size {
    return this.emulator.size;
  }

  get title(): string {
    return this.#reports.title;
  }

  /** The `seq` of the newest report, or 0. */
  get reportSeq(): number {
    return this.#reports.seq;
  }

  /** The latest few reports, oldest first. */
  reports(): Report[] {
    return this.#reports.latest();
  }

  /**
   * Takes a program's output and gives what viewers should get: whole sequences and characters, and no
   * queries. The result may share memory with `output`.
   */
  write(output: Uint8Array): Uint8Array {
    const bytes =
      this.#pending.length > 0
        ? Buffer.concat([this.#pending, output])
        : Buffer.from(output.buffer, output.byteOffset, output.length);
    const whole = bytes.subarray(0, wholeCharacters(bytes));
    const kept: Buffer[] = [];
    let from = 0;
    let at = draw(this.emulator.core, whole, 0);
    for (let end; at < whole.length && (end = sequenceEnd(whole, at)) !== INCOMPLETE;) {
      if (this.#follow(whole.toString('utf8', at, end))) {
        this.emulator.parse(whole.subarray(at, end));
      } else {
        kept.push(whole.subarray(from, at));
        from = end;
      }
      at = draw(this.emulator.core, whole, end);
    }
    this.#pending = holdBack(bytes.subarray(at));
    const shown =
      kept.length === 0 ? whole.subarray(0, at) : Buffer.concat([...kept, whole.subarray(from, at)]);
    if (shown.length > 0) this.revision++;
    return shown;
  }

  /** The end of the output that is held back, as it stops inside a sequence or a character. */
  pending(): Uint8Array {
    return this.#pending;
  }

  resize(size: Size): void {
    this.emulator.resize(size);
    this.revision++;
    this.#handOver();
  }

  /** Rebuilds the cells, the cursor and all modes in a fresh terminal, after `history` rows of scrollback. */
  snapshot({ history = 0 }: { history?: number } = {}): Uint8Array {
    const { title } = this;
    return Buffer.from((title && osc(2, printable(title))) + snapshot(this.emulator, this.modes, history));
  }

  frame(): Frame {
    const { grid, size } = this.emulator;
    const { modes } = this;
    const rows = rowsOf(grid);
    const lines = rows.map(rowText);
    return {
      ...size,
      revision: this.revision,
      lines,
      dim: rows.flatMap((row, index) => dimSpans(row, index, lines[index]?.length ?? 0)),
      cursor: { col: Math.min(grid.x, size.cols - 1), row: grid.y, visible: modes.isSet(25) === true },
      title: this.title,
      reports: this.#reports.latest(),
      keyboard: {
        bracketedPaste: modes.isSet(2004) === true,
        applicationCursor: modes.isSet(1) === true,
        kittyFlags: modes.kittyFlags,
        modifyOtherKeys: modes.modifyOtherKeys,
      },
    };
  }

  /** The screen's rows with their colours, as SGR sequences and nothing else. Each row stands alone. */
  styledRows(): string[] {
    const brush = new Brush();
    return rowsOf(this.emulator.grid).map((row) => brush.cells(row, 0, row.length));
  }

  /**
   * The scrollback, the main screen and then the alternate screen if it shows, as plain text. Wrapped rows
   * are joined, and the empty rows at the end of a screen are left out.
   */
  lines(): string[] {
    const { main, grid } = this.emulator;
    return [...new Set([main, grid])].flatMap((each) => {
      const lines = joinWrapped(rowsOf(each, 0));
      return lines.slice(0, lines.findLastIndex(Boolean) + 1);
    });
  }

  dispose(): void {
    this.emulator.dispose();
  }

  /** Says whether the sequence goes on to the emulator and the viewers. */
  #follow(text: string): boolean {
    const sequence = parseSequence(text);
    this.modes.follow(sequence);
    this.#reports.follow(sequence);
    const reply = answer(sequence, this);
    if (reply) this.#options.reply?.(reply);
    if (reply !== undefined || sequence.kind === 'broken') return false;
    if (sequence.kind !== 'osc' || sequence.code !== 52) return true;
    this.onClipboard?.(text);
    return false;
  }

  #handOver(): void {
    const { scrolledOff } = this.#options;
    if (!scrolledOff) return;
    const { main } = this.emulator;
    let count = main.ybase;
    // A line that goes on in the screen waits for its end, unless it would outgrow the scrollback.
    if (count < SCROLLBACK) while (count > 0 && main.lines.get(count).isWrapped) count--;
    for (const line of joinWrapped(rowsOf(main, 0, count))) scrolledOff(line);
    this.emulator.forget(count);
  }
}

function holdBack(rest: Buffer): Buffer {
  if (rest.length === 0) return NOTHING;
  if (rest.length <= MAX_SEQUENCE) return Buffer.from(rest);
  // An OSC with no number swallows what is still to come, and is then dropped as broken.
  return Buffer.concat([Buffer.from('\x1b]!'), rest.subarray(-1)]);
}
