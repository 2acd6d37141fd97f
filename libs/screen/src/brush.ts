import { CSI, osc } from './sequences.ts';
import { COLOR, type Core, type Extended, HAS_EXTENDED, type Pen, type Row } from './xterm.ts';

type Flags = readonly (readonly [bit: number, sgr: number])[];
const FG_FLAGS: Flags = [
  [0x8000000, 1],
  [0x20000000, 5],
  [0x4000000, 7],
  [0x40000000, 8],
  [0x80000000, 9],
];
const BG_FLAGS: Flags = [
  [0x8000000, 2],
  [0x4000000, 3],
  [0x40000000, 53],
];
const UNDERLINE = 0x10000000;
const PLAIN: Extended = { _ext: 0, urlId: 0 };
const DEFAULT_PEN: Pen = { fg: 0, bg: 0, extended: PLAIN };

/** `base` is 30 for text, 40 for the background and 50 for the underline. */
function colorCodes(color: number, base: number): string {
  const index = color & 0xff;
  const mode = (color & COLOR) >> 24;
  if (mode === 0) return '';
  if (mode === 1) return `;${index < 8 ? base + index : base + 52 + index}`;
  if (mode === 2) return `;${base + 8};5;${index}`;
  return `;${base + 8};2;${(color >> 16) & 0xff};${(color >> 8) & 0xff};${index}`;
}

function sgr(fg: number, bg: number, { _ext: underline }: Extended): string {
  let codes = '';
  for (const [bit, code] of FG_FLAGS) if (fg & bit) codes += `;${code}`;
  for (const [bit, code] of BG_FLAGS) if (bg & bit) codes += `;${code}`;
  const style = (underline >> 26) & 7;
  if (fg & UNDERLINE) codes += style > 1 ? `;4:${style}` : ';4';
  // xterm.js stores "no underline colour" as all ones.
  if ((underline & COLOR) !== COLOR) codes += colorCodes(underline, 50);
  return `${CSI}0${codes}${colorCodes(fg, 30)}${colorCodes(bg, 40)}m`;
}

/** Turns cells back into output, and writes a style only where it changes. */
export class Brush {
  #fg = 0;
  #bg = 0;
  #underline = 0;
  #link = 0;

  /** Without `links`, the output holds no sequence but SGR. */
  constructor(private readonly links?: Core['_oscLinkService']) {}

  pen({ fg, bg, extended }: Pen): string {
    return this.#style(fg, bg, extended);
  }

  reset(): string {
    return this.pen(DEFAULT_PEN);
  }

  /** Takes the style of a cell. An empty one shows only its background. */
  dip(row: Row, col: number): string {
    const bg = row.getBg(col);
    if (!row.hasContent(col)) return this.#style(0, bg & COLOR, PLAIN);
    return this.#style(row.getFg(col), bg, (bg & HAS_EXTENDED && row._extendedAttrs[col]) || PLAIN);
  }

  /** Up to `cols` cells of a row from column `from`, with spaces for the empty ones. */
  cells(row: Row, from: number, cols: number): string {
    let end = Math.min(from + cols, row.length);
    if (end > from && row.getWidth(end - 1) === 2) end--;
    while (end > from && !row.hasContent(end - 1) && !(row.getBg(end - 1) & COLOR)) end--;
    let out = '';
    for (let col = from; col < end; col += row.getWidth(col) || 1) {
      out += this.dip(row, col) + (row.getString(col) || ' ');
    }
    return out + this.reset();
  }

  /**
   * A row as it was written, from column `from`, where the cursor is. Gaps are crossed by absolute moves, so
   * that text keeps its column in a terminal that gives some emoji another width.
   */
  exact(row: Row, from: number, to: number): string {
    let out = '';
    for (let col = from, cursor = from; col < to;) {
      const hasContent = row.hasContent(col);
      const background = row.getBg(col) & COLOR;
      let next = col + (row.getWidth(col) || 1);
      if (!hasContent)
        while (next < to && !row.hasContent(next) && (row.getBg(next) & COLOR) === background) next++;
      if ((hasContent || background) && cursor !== col) out += `${CSI}${(cursor = col) + 1}G`;
      if (hasContent) {
        out += this.dip(row, col) + row.getString(col);
        cursor = next;
      } else if (background) {
        out += `${this.dip(row, col)}${CSI}${next - col}X`;
      }
      col = next;
    }
    return out;
  }

  #style(fg: number, bg: number, extended: Extended): string {
    let out = '';
    if (fg !== this.#fg || bg !== this.#bg || extended._ext !== this.#underline) {
      out = sgr((this.#fg = fg), (this.#bg = bg), extended);
      this.#underline = extended._ext;
    }
    if (this.links && extended.urlId !== this.#link) {
      const link = this.links.getLinkData((this.#link = extended.urlId));
      out += osc(8, `${link?.id ? `id=${link.id}` : ''};${link?.uri ?? ''}`);
    }
    return out;
  }
}
