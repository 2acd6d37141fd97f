import type { Size } from '@muster/protocol/terminal';
import { correct } from './corrections.ts';
import { keepingCursor } from './reflow.ts';
import { type Core, type Grid, openTerminal, type Pen, type Row, WIDTH_SHIFT } from './xterm.ts';

/** The cells, the cursor and the scrollback, kept by xterm.js. */
export class Emulator {
  readonly core: Core;
  /** How many rows have scrolled off the main screen. */
  scrolled = 0;
  /** How many lines those were, give or take a screenful: a wrapped line counts once. */
  scrolledLines = 0;
  readonly #terminal: ReturnType<typeof openTerminal>;
  #blankCells = new Uint32Array(0);

  constructor({ cols, rows }: Size, scrollback: number, onScroll?: () => void) {
    this.#terminal = openTerminal(cols, rows, scrollback);
    this.core = this.#terminal._core;
    this.#takeOverScrolling(onScroll);
    correct(this.core);
  }

  get size(): Size {
    const { cols, rows } = this.core._bufferService;
    return { cols, rows };
  }

  get grid(): Grid {
    return this.core._bufferService.buffer;
  }

  get main(): Grid {
    return this.core._bufferService.buffers.normal;
  }

  get pen(): Pen {
    return this.core._inputHandler._curAttrData;
  }

  /** `bytes` must end between sequences and between characters. */
  parse(bytes: Uint8Array): void {
    this.core._inputHandler.parse(bytes);
  }

  resize({ cols, rows }: Size): void {
    keepingCursor(this.main, () => this.#terminal.resize(cols, rows));
  }

  /** Forgets the oldest rows of the scrollback. */
  forget(rows: number): void {
    const { main } = this;
    main.lines.trimStart(rows);
    main.ydisp = main.ybase -= rows;
    main.savedY -= rows;
  }

  dispose(): void {
    this.#terminal.dispose();
  }

  #takeOverScrolling(onScroll?: () => void): void {
    const service = this.core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, isWrapped = false) => {
      const grid = service.buffer;
      const { ybase, lines, scrollTop } = grid;
      if (lines.isFull && scrollTop === 0 && grid.scrollBottom === service.rows - 1 && erase.bg === 0) {
        this.#blank(lines.recycle(), isWrapped);
      } else {
        scroll(erase, isWrapped);
        // A saved cursor is a place on the screen. xterm.js lets it drift up until the scrollback is full.
        grid.savedY += grid.ybase - ybase;
      }
      if (scrollTop > 0 || grid !== this.main) return;
      this.scrolled++;
      onScroll?.();
      if (!isWrapped) this.scrolledLines++;
    };
  }

  /** A flood spends most of its time here, and xterm.js's own way takes three times as long. */
  #blank(row: Row, isWrapped: boolean): void {
    if (this.#blankCells.length !== row._data.length) {
      this.#blankCells = row._data.map((_, word) => (word % 3 === 0 ? 1 << WIDTH_SHIFT : 0));
    }
    row._data.set(this.#blankCells);
    row._combined = {};
    row._extendedAttrs = {};
    row.isWrapped = isWrapped;
  }
}
