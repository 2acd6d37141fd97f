/**
 * The insides of xterm.js that Muster relies on, which is why its version is pinned. Its public API parses
 * on a timer, and hides the pen, the margins and the saved cursor, all of which a snapshot needs.
 */
import xterm from '@xterm/headless';
import { widths } from './widths.ts';

export interface Extended {
  /** The underline's colour, and above it the underline's style. */
  _ext: number;
  urlId: number;
}

/** Colours in the low 26 bits of `fg` and `bg`, flags above them. */
export interface Pen {
  fg: number;
  bg: number;
  extended: Extended;
}

export interface Row {
  /** Three words a cell: the character and its width, `fg`, `bg`. */
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  length: number;
  /** Whether it continues the row above. */
  isWrapped: boolean;
  getString(col: number): string;
  getWidth(col: number): number;
  getFg(col: number): number;
  getBg(col: number): number;
  hasContent(col: number): number;
  getTrimmedLength(): number;
  translateToString(trimRight: boolean, from?: number, to?: number): string;
}

export type Charset = Record<string, string> | undefined;

/** The main screen with its scrollback, or the alternate screen. */
export interface Grid {
  lines: { length: number; isFull: boolean; get(index: number): Row; trimStart(count: number): void };
  /** The index in `lines` of the screen's first row. */
  ybase: number;
  ydisp: number;
  /** Equal to the width when the next character will wrap. */
  x: number;
  y: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  /** An index in `lines`. */
  savedY: number;
  savedCurAttrData: Pen;
  savedCharset: Charset;
}

export interface Params {
  params: Int32Array;
  length: number;
}

export interface Core {
  _bufferService: {
    cols: number;
    rows: number;
    buffer: Grid;
    buffers: { normal: Grid; alt: Grid };
    scroll(erase: Pen, isWrapped?: boolean): void;
  };
  _inputHandler: {
    _curAttrData: Pen;
    _parser: { precedingJoinState: number };
    _eraseAttrData(): Pen;
    parse(data: Uint8Array | string): void;
    registerCsiHandler(
      id: { final: string; intermediates?: string },
      handle: (params: Params) => boolean,
    ): void;
  };
  _charsetService: { charset: Charset; glevel: number; _charsets: Charset[] };
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
}

export function openTerminal(
  cols: number,
  rows: number,
  scrollback: number,
): xterm.Terminal & { _core: Core } {
  const terminal = new xterm.Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: 'off' });
  terminal.unicode.register(widths);
  terminal.unicode.activeVersion = widths.version;
  return terminal as xterm.Terminal & { _core: Core };
}

export const COLOR = 0x3ffffff;
export const DIM = 0x8000000;
export const HAS_EXTENDED = 0x10000000;
