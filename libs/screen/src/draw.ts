/**
 * The fast path. Nearly all output is text, line ends, colours and cursor moves. This reads them straight
 * from the bytes into xterm.js's cells and handlers in one pass, several times as fast as its own parser.
 */
import { BRACKET, ESC } from './sequences.ts';
import { textBefore } from './text.ts';
import { AFTER_NARROW, growth, isNarrow } from './widths.ts';
import { type Core, HAS_EXTENDED, type Input, type Params, WIDTH_SHIFT } from './xterm.ts';

const SPACE = 0x20;
const DELETE = 0x7f;
const ZERO = 0x30;
const SEMICOLON = 0x3b;
const ONE_CELL = 1 << WIDTH_SHIFT;
const MAX_PARAM = 0x7fffffff;
/** In UTF-16 units, twice the longest emoji. A cell that holds this much takes no more. */
const MAX_CLUSTER = 32;

/** The final bytes of the control sequences that neither ask anything nor set a mode. */
const DRAWING = new Uint8Array(256);
for (const final of '@ABCDEFGHIJKLMPSTXZ`abdefm') DRAWING[final.charCodeAt(0)] = 1;

const params: Params = { params: new Int32Array(32), length: 0, hasSubParams: () => false };
const oneCharacter = new Uint32Array(1);

/** Draws from `at`, and gives the index of the first sequence that it leaves to the caller, or the end. */
export function draw(core: Core, bytes: Uint8Array, at: number): number {
  const input = core._inputHandler;
  while (at < bytes.length) {
    const byte = bytes[at] as number;
    if (byte >= SPACE) {
      const end = drawNarrow(core, bytes, at);
      at = end > at ? end : drawOne(core, bytes, at);
    } else if (byte === ESC) {
      const end = drawSequence(input, bytes, at);
      if (end === at) break;
      at = end;
    } else {
      input._parser._executeHandlers[byte]?.();
      input._parser.precedingJoinState = 0;
      at++;
    }
  }
  return at;
}

/** Copies characters of one cell into the cursor's row, up to its edge. */
function drawNarrow(core: Core, bytes: Uint8Array, at: number): number {
  const { _inputHandler: input, _bufferService: service } = core;
  const { fg, bg } = input._curAttrData;
  if (bg & HAS_EXTENDED || core._charsetService.charset || core.coreService.modes.insertMode) return at;
  const grid = service.buffer;
  const cells = grid.lines.get(grid.ybase + grid.y)._data;
  const first = grid.x * 3;
  if (first > 0 && (cells[first - 3] as number) >> WIDTH_SHIFT === 2) return at;
  const edge = service.cols * 3;
  let word = first;
  for (; word < edge && at < bytes.length; word += 3) {
    let code = bytes[at] as number;
    if (code < SPACE) break;
    if (code < DELETE) at++;
    else if ((code = decode(bytes, at)) > 0 && isNarrow(code)) at += encodedLength(code);
    else break;
    cells[word] = code | ONE_CELL;
    cells[word + 1] = fg;
    cells[word + 2] = bg;
  }
  if (word === first) return at;
  // The right half of a wide character that was just overwritten becomes an empty cell.
  if (word < edge && cells[word] === 0) cells.set([ONE_CELL, fg, bg], word);
  grid.x = word / 3;
  input._parser.precedingJoinState = AFTER_NARROW;
  return at;
}

/** Leaves one character to xterm.js: it is wide, joins another, wraps, or has a rare style. */
function drawOne(core: Core, bytes: Uint8Array, at: number): number {
  const byte = bytes[at] as number;
  const code = byte < DELETE ? byte : decode(bytes, at);
  if (code === 0) return at + 1;
  const input = core._inputHandler;
  oneCharacter[0] = code;
  if (makeRoom(core, code)) input.print(oneCharacter, 0, 1);
  else input._parser.precedingJoinState = 0;
  return at + encodedLength(code);
}

/**
 * Says no to an accent with nothing to sit on, and to a wide character at the edge when wrapping is off.
 * For those, xterm.js would make cells that no output can rebuild.
 */
function makeRoom(
  { _inputHandler: input, _bufferService: service, coreService }: Core,
  code: number,
): boolean {
  const grid = service.buffer;
  const { width, joins } = growth(code, input._parser.precedingJoinState);
  if (joins) {
    const { length } = textBefore(grid);
    if (length === 0 || length >= MAX_CLUSTER) return false;
  }
  if (coreService.decPrivateModes.wraparound) return true;
  if (!joins && width === 1) grid.x = Math.min(grid.x, service.cols - 1);
  return grid.x + width <= service.cols;
}

/** The character of two to four bytes at `at`. Gives 0 for a control character and for broken UTF-8. */
function decode(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] as number;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let code = lead & (0x7f >> length);
  for (let next = at + 1; next < at + length; next++) {
    const byte = bytes[next] ?? 0;
    if ((byte & 0xc0) !== 0x80) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  const isCharacter = code >= 0xa0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return isCharacter && encodedLength(code) === length ? code : 0;
}

function encodedLength(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** Carries out a whole drawing sequence with plain numbers. Gives `start` for anything else. */
function drawSequence({ _parser: parser }: Input, bytes: Uint8Array, start: number): number {
  if (start + 2 >= bytes.length || bytes[start + 1] !== BRACKET) return start;
  const values = params.params;
  let count = 0;
  let value = 0;
  for (let at = start + 2; at < bytes.length && count < values.length; at++) {
    const byte = bytes[at] as number;
    if (byte >= ZERO && byte < ZERO + 10) {
      value = Math.min(value * 10 + byte - ZERO, MAX_PARAM);
      continue;
    }
    values[count++] = value;
    value = 0;
    if (byte === SEMICOLON) continue;
    const handlers = DRAWING[byte] ? parser._csiHandlers[byte] : undefined;
    if (!handlers) break;
    params.length = count;
    for (let index = handlers.length - 1; index >= 0 && !handlers[index]?.(params);) index--;
    parser.precedingJoinState = 0;
    return at + 1;
  }
  return start;
}
