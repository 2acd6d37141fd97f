/** The host's answers to what programs ask their terminal. Viewers never see the questions. */
import type { Appearance } from '@muster/protocol/attach';
import type { Emulator } from './emulator.ts';
import { colorArguments, type Modes } from './modes.ts';
import { CSI, type Sequence, ST } from './sequences.ts';

export interface Asked {
  emulator: Emulator;
  modes: Modes;
  appearance: Appearance;
}

const DEFAULT_CELL = { width: 8, height: 16 };
const BASE_COLORS =
  '000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff'.split(
    ' ',
  );
const GRAPHEME_CLUSTERS = 2027;
/** Reports that the user's terminal would send by itself, of a size that may not be the session's. */
const IN_BAND_RESIZE = 2048;

/**
 * The answer to a query, which is empty when silence is the answer. Undefined for any other sequence.
 */
export function answer(sequence: Sequence, asked: Asked): string | undefined {
  switch (sequence.kind) {
    case 'csi':
      return answerCsi(sequence.name, sequence.params, asked);
    case 'osc':
      return answerOsc(sequence, asked);
    case 'dcs':
      return answerDcs(sequence.data, asked);
    case 'apc':
      // Kitty's pictures are not kept in a snapshot, so its probe is left to find no support.
      return /^G[^;]*\ba=q/.test(sequence.data) ? '' : undefined;
    case 'esc':
      return sequence.data === 'Z' ? answerCsi('c', [], asked) : undefined;
    default:
      return undefined;
  }
}

function answerCsi(name: string, params: number[], asked: Asked): string | undefined {
  const { modes } = asked;
  const [first = 0] = params;
  switch (name) {
    case 'c':
      return first === 0 ? `${CSI}?62;22c` : '';
    case '>c':
      return first === 0 ? `${CSI}>1;10;0c` : '';
    case '=c':
      return `\x1bP!|00000000${ST}`;
    case '>q':
      return `\x1bP>|Muster${ST}`;
    case '?u':
      return `${CSI}?${modes.kittyFlags}u`;
    case '?m':
      return first === 4 ? `${CSI}>4;${modes.modifyOtherKeys}m` : '';
    case 'n':
      return first === 5 ? `${CSI}0n` : first === 6 ? `${CSI}${position(asked)}R` : '';
    case '?n':
      return first === 6 ? `${CSI}?${position(asked)}R` : first === 996 ? colorScheme(asked) : '';
    case '$p':
      return `${CSI}${first};${modeState(first === 4 ? modes.insert : undefined)}$y`;
    case '?$p':
      return `${CSI}?${first};${first === GRAPHEME_CLUSTERS ? 3 : modeState(modes.isSet(first))}$y`;
    case '?h':
      return params.length === 1 && first === IN_BAND_RESIZE ? '' : undefined;
    case 't':
      return windowReport(first, asked);
    case '?S':
    case 'x':
    case '*y':
    case '$w':
    case '$u':
      return '';
    default:
      return undefined;
  }
}

function modeState(isSet: boolean | undefined): number {
  return isSet === undefined ? 0 : isSet ? 1 : 2;
}

function position({ emulator: { grid, size }, modes }: Asked): string {
  return `${grid.y + 1 - (modes.isSet(6) ? grid.scrollTop : 0)};${Math.min(grid.x + 1, size.cols)}`;
}

/** Moving or resizing the user's window, reading its title and using its stack of titles all stop here. */
function windowReport(request: number, { emulator: { size }, appearance }: Asked): string {
  const { width, height } = appearance.cell ?? DEFAULT_CELL;
  if (request === 14) return `${CSI}4;${size.rows * height};${size.cols * width}t`;
  if (request === 16) return `${CSI}6;${height};${width}t`;
  return request === 18 || request === 19 ? `${CSI}${request - 10};${size.rows};${size.cols}t` : '';
}

function answerOsc({ code, data, terminator }: Sequence & { kind: 'osc' }, asked: Asked): string | undefined {
  if (code === 7501 && data === '?') return `\x1b]7501;?${ST}`;
  const questions = colorArguments(code, data).filter(([, value]) => value === '?');
  if (questions.length > 0) {
    return questions.map(([name]) => `\x1b]${name};${colorOf(name, asked)}${terminator}`).join('');
  }
  if (code === 99) return /^[^;]*\bp=(\?|alive)/.test(data) ? '' : undefined;
  if (code === 1337) return /^(Capabilities|Report)/.test(data) ? '' : undefined;
  // The clipboard (52) is never read, and other colours and the pointer's shape are not known.
  const mayAsk = code === 5 || code === 52 || (code >= 13 && code <= 22);
  return mayAsk && /(^|[;=])\?/.test(data) ? '' : undefined;
}

function answerDcs(data: string, { emulator: { grid }, modes }: Asked): string | undefined {
  if (data.startsWith('+q')) return `\x1bP0+r${ST}`;
  if (data === '$qr') return `\x1bP1$r${grid.scrollTop + 1};${grid.scrollBottom + 1}r${ST}`;
  if (data === '$q q') return `\x1bP1$r${modes.cursorShape} q${ST}`;
  return data.startsWith('$q') ? `\x1bP0$r${ST}` : undefined;
}

/** The program's own choice, else the user's terminal's, else xterm's on a dark background. */
function colorOf(name: string, { modes, appearance }: Asked): string {
  const chosen = modes.colors.get(name) ?? '';
  if (/^rgb:[\da-f/]+$/i.test(chosen)) return chosen;
  if (/^#[\da-f]{6}$/i.test(chosen)) return fromHex(chosen.slice(1));
  const index = name.startsWith('4;') ? Number(name.slice(2)) : name === '11' ? 0 : 7;
  return appearance.colors[name] ?? fromHex(BASE_COLORS[index] ?? paletteColor(index));
}

function paletteColor(index: number): string {
  const cube = [36, 6, 1]
    .map((step) => Math.floor((index - 16) / step) % 6)
    .map((n) => (n ? 55 + n * 40 : 0));
  const levels = index < 232 ? cube : Array.from({ length: 3 }, () => 8 + (index - 232) * 10);
  return levels.map((level) => level.toString(16).padStart(2, '0')).join('');
}

function fromHex(hex: string): string {
  return hex.replace(/(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3');
}

function colorScheme(asked: Asked): string {
  const channels = colorOf('11', asked).slice('rgb:'.length).split('/');
  const brightness = channels.reduce((sum, hex) => sum + Number.parseInt(hex, 16) / 16 ** hex.length, 0) / 3;
  return `${CSI}?997;${brightness < 0.5 ? 1 : 2}n`;
}
