import type { Size } from '@muster/protocol/terminal';
import { type Core, type Grid, openTerminal, type Pen } from './xterm.ts';

/** xterm.js, parsing at once, and corrected where it differs from the terminals that viewers use. */
export class Emulator {
  readonly core: Core;
  /** How many rows have scrolled off the main screen. */
  scrolled = 0;
  readonly #terminal: ReturnType<typeof openTerminal>;

  constructor({ cols, rows }: Size, scrollback: number, onScroll?: () => void) {
    this.#terminal = openTerminal(cols, rows, scrollback);
    this.core = this.#terminal._core;
    this.#countScrolling(onScroll);
    this.#keepRowsScrolledUp();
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
    this.#terminal.resize(cols, rows);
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

  #countScrolling(onScroll?: () => void): void {
    const service = this.core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, isWrapped) => {
      const { grid } = this;
      const { ybase } = grid;
      scroll(erase, isWrapped);
      // A saved cursor is a place on the screen. xterm.js lets it drift up until the scrollback is full.
      grid.savedY += grid.ybase - ybase;
      if (grid !== this.main || grid.scrollTop > 0) return;
      this.scrolled++;
      onScroll?.();
    };
  }

  /** xterm.js drops the rows that `CSI S` moves off the top, and with them Codex's history. */
  #keepRowsScrolledUp(): void {
    const { _inputHandler: input, _bufferService: service } = this.core;
    input.registerCsiHandler({ final: 'S' }, ({ params }) => {
      const count = Math.min(params[0] || 1, this.grid.scrollBottom - this.grid.scrollTop + 1);
      for (let done = 0; done < count; done++) service.scroll(input._eraseAttrData());
      return true;
    });
  }
}
