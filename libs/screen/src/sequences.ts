/** Finds where escape sequences and characters end in a terminal's output. */

export const ESC = 0x1b;
const BEL = 0x07;
const CAN = 0x18;
const SUB = 0x1a;
export const BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const OSC = 0x5d;
/** The bytes after ESC that open a string: DCS, SOS, OSC, PM and APC. */
const STRINGS = [0x50, 0x58, OSC, 0x5e, 0x5f];

export const INCOMPLETE = -1;

/**
 * The index after the sequence that starts with the ESC at `start`, or `INCOMPLETE`. A sequence that is
 * broken off, as by another ESC, ends before the byte that broke it.
 */
export function sequenceEnd(bytes: Uint8Array, start: number): number {
  const kind = bytes[start + 1];
  if (kind === undefined) return INCOMPLETE;
  if (kind === BRACKET) return finalEnd(bytes, start + 2, 0x40);
  return STRINGS.includes(kind)
    ? stringEnd(bytes, start + 2, kind === OSC)
    : finalEnd(bytes, start + 1, 0x30);
}

function finalEnd(bytes: Uint8Array, from: number, lowestFinal: number): number {
  for (let at = from; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte >= lowestFinal) return byte < 0x7f ? at + 1 : at;
    if (byte < 0x20) return at;
  }
  return INCOMPLETE;
}

function stringEnd(bytes: Uint8Array, from: number, bellEnds: boolean): number {
  for (let at = from; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte > ESC) continue;
    if (byte === BEL && bellEnds) return at + 1;
    if (byte === CAN || byte === SUB) return at;
    if (byte !== ESC) continue;
    if (at + 1 === bytes.length) return INCOMPLETE;
    return bytes[at + 1] === BACKSLASH ? at + 2 : at;
  }
  return INCOMPLETE;
}

/** The length of `bytes` without a UTF-8 character that is cut off at its end. */
export function wholeCharacters(bytes: Uint8Array): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back] as number;
    if (byte < 0x80) break;
    const size = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
    if (byte >= 0xc0) return size > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

export type Sequence =
  /** `name` is the prefix, the intermediates and the final byte: `?h`, ` q`, `?$p`. */
  | { kind: 'csi'; name: string; params: number[] }
  | { kind: 'osc'; code: number; data: string; terminator: string }
  | { kind: 'dcs' | 'apc' | 'esc'; data: string }
  | { kind: 'broken' };

const CSI_FORM = /^.\[([<-?]?)([\d:;]*)([ -/]*[@-~])$/;
const OSC_FORM = /^.\](\d+)(?:;(.*))?(\x07|\x1b\\)$/s;
const STRING_FORM = /^.([P_])(.*)\x1b\\$/s;
const ESC_FORM = /^.(?![[\]PX^_])([ -/]*[0-~])$/;

/** Takes one sequence apart. */
export function parseSequence(text: string): Sequence {
  const csi = CSI_FORM.exec(text);
  if (csi) {
    const params = csi[2] ? csi[2].split(';').map((param) => Number.parseInt(param, 10) || 0) : [];
    return { kind: 'csi', name: `${csi[1]}${csi[3]}`, params };
  }
  const [, code, data = '', terminator] = OSC_FORM.exec(text) ?? [];
  if (terminator) return { kind: 'osc', code: Number(code), data, terminator };
  const [, opener, body = ''] = STRING_FORM.exec(text) ?? [];
  if (opener) return { kind: opener === 'P' ? 'dcs' : 'apc', data: body };
  const [, name] = ESC_FORM.exec(text) ?? [];
  return name ? { kind: 'esc', data: name } : { kind: 'broken' };
}

export const CSI = '\x1b[';
export const ST = '\x1b\\';

export function osc(code: number, data?: string): string {
  return `\x1b]${code}${data === undefined ? '' : `;${data}`}${ST}`;
}

export function moveTo(col: number, row: number): string {
  return `${CSI}${row + 1};${col + 1}H`;
}
