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

export interface Link {
  id?: string;
  uri: string;
}

export type Charset = Record<string, string> | undefined;

/** The main screen with its scrollback, or the alternate screen. */
export interface Grid {
  lines: {
    length: number;
    isFull: boolean;
    get(index: number): Row;
    recycle(): Row;
    trimStart(count: number): void;
  };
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
  hasSubParams(index: number): boolean;
}

/** Says whether it dealt with the sequence. The handler registered last is asked first. */
export type CsiHandler = (params: Params) => boolean;

export interface Input {
  _curAttrData: Pen & { extended: { clone(): Input['_curAttrData']['extended'] }; updateExtended(): void };
  _parser: {
    /** What the last character left for the next, or 0 after anything but a character. */
    precedingJoinState: number;
    _csiHandlers: Record<number, CsiHandler[] | undefined>;
    _executeHandlers: Record<number, (() => void) | undefined>;
  };
  _eraseAttrData(): Pen;
  _moveCursor(cols: number, rows: number): void;
  _restrictCursor(): void;
  parse(data: Uint8Array): void;
  print(codes: Uint32Array, from: number, to: number): void;
  eraseInDisplay: CsiHandler;
  eraseInLine: CsiHandler;
  restoreCursor(): boolean;
  registerCsiHandler(id: { prefix?: string; final: string }, handler: CsiHandler): void;
}

export interface Core {
  _bufferService: {
    cols: number;
    rows: number;
    buffer: Grid;
    buffers: { normal: Grid; alt: Grid; activateAltBuffer(fill?: Pen): void; activateNormalBuffer(): void };
    scroll(erase: Pen, isWrapped?: boolean): void;
  };
  _inputHandler: Input;
  _charsetService: { charset: Charset; glevel: number; _charsets: Charset[] };
  _oscLinkService: {
    registerLink(link: Link): number;
    addLineToLink(id: number, row: number): void;
    getLinkData(id: number): Link | undefined;
  };
  coreService: { modes: { insertMode: boolean }; decPrivateModes: { wraparound: boolean } };
}

export function openTerminal(
  cols: number,
  rows: number,
  scrollback: number,
): xterm.Terminal & { _core: Core } {
  const terminal = new xterm.Terminal({
    cols,
    rows,
    scrollback,
    reflowCursorLine: true,
    allowProposedApi: true,
    logLevel: 'off',
  });
  terminal.unicode.register(widths);
  terminal.unicode.activeVersion = widths.version;
  return terminal as xterm.Terminal & { _core: Core };
}

export const COLOR = 0x3ffffff;
export const DIM = 0x8000000;
export const HAS_EXTENDED = 0x10000000;
/** A cell's first word holds its width above the character. */
export const WIDTH_SHIFT = 22;
