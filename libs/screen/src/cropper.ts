import type { Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { Brush } from './brush.ts';
import { MOUSE_TRACKING, privateMode, SYNCHRONIZED } from './modes.ts';
import type { Screen } from './screen.ts';
import { CSI, moveTo, osc } from './sequences.ts';

/** The cropper's own to set. A mouse report would name a cell of the crop, so the mouse stays off. */
const NOT_COPIED = [6, 7, 25, SYNCHRONIZED, ...MOUSE_TRACKING];

/** Shows a screen in a terminal of another size: the part around the cursor, above a caption. */
export class Cropper {
  #top = 0;
  #left = 0;
  #rows: string[] = [];
  #cursor = '';
  #title = '';

  constructor(
    private readonly screen: Screen,
    private readonly size: Size,
    private readonly caption: string,
  ) {}

  /** Prepares a fresh terminal, so that its keys mean what the program expects. It changes with the modes. */
  setUp(): string {
    const { modes } = this.screen;
    const keys = modes.kittyFlags ? `${CSI}>${modes.kittyFlags}u` : '';
    return privateMode(1049, true) + privateMode(7, false) + keys + modes.restore(NOT_COPIED);
  }

  /** What has changed since the last call. */
  paint(): string {
    const { emulator, modes, title } = this.screen;
    const { grid, size: whole } = emulator;
    const hasCaption = this.caption !== '' && this.size.rows > 1;
    const height = this.size.rows - Number(hasCaption);
    const x = Math.min(grid.x, whole.cols - 1);
    this.#top = follow(this.#top, grid.y, height, whole.rows);
    // Lines are read from their start, so the view goes back there as soon as the cursor allows.
    this.#left = x < this.size.cols ? 0 : follow(this.#left, x, this.size.cols, whole.cols);

    const brush = new Brush();
    const rows = Array.from({ length: Math.min(height, whole.rows) }, (_, row) =>
      brush.cells(grid.lines.get(grid.ybase + this.#top + row), this.#left, this.size.cols),
    );
    if (hasCaption) rows[height] = `${CSI}7m ${printable(this.caption)} ${CSI}0m`;
    const changes = rows.map((text, row) =>
      text === this.#rows[row] ? '' : `${moveTo(0, row)}${CSI}2K${text}`,
    );
    const cursor = moveTo(x - this.#left, grid.y - this.#top) + privateMode(25, modes.isSet(25) === true);
    const out = (title === this.#title ? '' : osc(2, printable(title))) + changes.join('');
    const isSame = out === '' && cursor === this.#cursor;
    [this.#rows, this.#cursor, this.#title] = [rows, cursor, title];
    return isSame ? '' : privateMode(SYNCHRONIZED, true) + out + cursor + privateMode(SYNCHRONIZED, false);
  }
}

/** Moves a window of `length` over `total` no further than is needed to hold `position`. */
function follow(start: number, position: number, length: number, total: number): number {
  return Math.max(0, position - length + 1, Math.min(start, position, total - length));
}
