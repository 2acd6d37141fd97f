/** xterm.js, attached to one session. The writer fits it to its box; any other viewer takes the session's size. */
import { Attachment } from '@muster/face/attach/attachment';
import { inputKind } from '@muster/face/attach/input';
import type { Stop } from '@muster/face/line';
import type { Standing, Viewport } from '@muster/protocol/attach';
import { messageOf } from '@muster/protocol/errors';
import type { Size } from '@muster/protocol/terminal';
import { widths } from '@muster/screen/widths';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { bus } from '../../client/bus.ts';
import { copyForProgram } from './clipboard.ts';
import { pacedWriter } from './pace.ts';
import { readTheme } from './theme.ts';
import { scrollByTouch } from './touch.ts';
import '@xterm/xterm/css/xterm.css';
import '../../ui/screen.css';

/** A screen that is too large for its box shrinks down to the least size, and then scrolls. */
const [FONT_SIZE, LEAST_FONT_SIZE] = [13, 9];
/** A drag of a column's edge resizes the program once it pauses for this long. */
const SETTLE_MS = 60;
/** Agents keep their hints and their status under the input box. */
const ROWS_BELOW_CURSOR = 5;
/** Leaves the alternate screen, undoes modes and colours, and clears all but the scrollback. */
const RESET =
  '\x1b[?1047l\x1b[!p\x1b[?9;1000;1002;1003;1006;1016l\x1b[20l\x1b[0 q\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b[H\x1b[J';

export type Status = Standing | 'lost' | { problem: string } | undefined;

function utf8(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

export class Emulator {
  readonly terminal: Terminal;
  readonly #search = new SearchAddon();
  readonly #fit = new FitAddon();
  readonly #resizes: ResizeObserver;
  #look = readTheme();
  #attachment: Attachment | undefined;
  #standing: Standing | undefined;
  #settling: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly box: HTMLElement) {
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: getComputedStyle(box).getPropertyValue('--mono'),
      fontSize: FONT_SIZE,
      lineHeight: 1.1,
      minimumContrastRatio: 4.5,
      scrollback: 10_000,
      theme: this.#look.theme,
    });
    this.terminal = terminal;
    // The host's own widths, so that both put each character in the same cell.
    terminal.unicode.register(widths);
    terminal.unicode.activeVersion = widths.version;
    for (const addon of [this.#fit, this.#search, new WebLinksAddon()]) terminal.loadAddon(addon);
    terminal.open(box);
    terminal.onData((data) => this.#attachment?.type(inputKind(data), utf8(data)));
    terminal.onBinary((data) => this.#attachment?.type('reports', data));
    terminal.onCursorMove(() => this.#revealCursor());
    terminal.parser.registerOscHandler(52, copyForProgram);
    scrollByTouch(terminal, box);
    this.#resizes = new ResizeObserver(() => {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.#layOut(), SETTLE_MS);
    });
    this.#resizes.observe(box, { box: 'border-box' });
  }

  /** `watch` can never type or resize. `take` takes the write token even from another viewer. */
  attach(id: string, role: 'watch' | 'join' | 'take', report: (status: Status) => void): Stop {
    const { terminal } = this;
    terminal.write('\x1bc');
    terminal.options.disableStdin = role === 'watch';
    this.#standing = undefined;
    this.#layOut();
    const attachment: Attachment = new Attachment(bus, id, {
      watch: role === 'watch',
      history: true,
      request: () => ({ viewport: this.#viewport }),
      opened: () => this.#describe(),
      output: pacedWriter(terminal),
      reset: () => terminal.write(RESET),
      standing: (standing, isFirst) => {
        if (isFirst && role === 'take') attachment.takeOver();
        const isEcho = standing.writer && this.#standing?.writer;
        this.#standing = standing;
        if (!isEcho) this.#layOut();
        report(standing);
      },
      lost: () => report('lost'),
    });
    this.#attachment = attachment;
    attachment.run().catch((error: unknown) => attachment.hasLeft || report({ problem: messageOf(error) }));
    return () => attachment.leave();
  }

  takeOver(): void {
    this.#attachment?.takeOver();
  }

  recolor(): void {
    this.#look = readTheme();
    this.terminal.options.theme = this.#look.theme;
    this.#describe();
  }

  /** Selects the next match upwards, or downwards. Empty text clears the marks. */
  find(text: string, direction: 'up' | 'down', incremental = false): boolean {
    const { found } = this.#look;
    const decorations = {
      matchBorder: found,
      matchOverviewRuler: found,
      activeMatchColorOverviewRuler: found,
    };
    return this.#search[direction === 'up' ? 'findPrevious' : 'findNext'](text, { incremental, decorations });
  }

  dispose(): void {
    clearTimeout(this.#settling);
    this.#resizes.disconnect();
    this.terminal.dispose();
  }

  get #viewport(): Viewport {
    return { size: { cols: this.terminal.cols, rows: this.terminal.rows }, caption: '', framed: false };
  }

  /** How many cells fit in the box at the usual font size. */
  #room(): Size {
    this.terminal.options.fontSize = FONT_SIZE;
    const { cols, rows } = this.#fit.proposeDimensions() ?? this.terminal;
    return { cols: Math.min(cols || 80, 1000), rows: Math.min(rows || 24, 500) };
  }

  #layOut(): void {
    const room = this.#room();
    const { cols, rows } = this.#standing?.writer === false ? this.#standing.size : room;
    const scale = Math.min(1, room.cols / cols, room.rows / rows);
    this.terminal.options.fontSize = Math.max(LEAST_FONT_SIZE, Math.floor(2 * FONT_SIZE * scale) / 2);
    this.#revealCursor();
    if (cols === this.terminal.cols && rows === this.terminal.rows) return;
    this.terminal.resize(cols, rows);
    this.#describe();
  }

  /** A screen that is taller than its box is scrolled to where the action is. */
  #revealCursor(): void {
    if (this.#standing?.writer !== false) return;
    const { box, terminal } = this;
    const bottom = ((terminal.buffer.active.cursorY + ROWS_BELOW_CURSOR) / terminal.rows) * box.scrollHeight;
    box.scrollTop = bottom - box.clientHeight;
  }

  #describe(): void {
    this.#attachment?.tell('viewport', this.#viewport);
    this.#attachment?.tell('appearance', this.#look.appearance);
  }
}
