/** The user's terminal while the board has it. */
import { StringDecoder } from 'node:string_decoder';
import type { Size } from '@muster/protocol/terminal';
import { CSI, moveTo } from '@muster/screen/sequences';
import { Tty } from '../attach/tty.ts';
import { type Press, PressReader } from './input.ts';
import { type Palette, paletteFor } from './palette.ts';

/** The alternate screen, no cursor, no wrapping, and pastes marked as such. */
const ENTER = `${CSI}?1049h${CSI}?25l${CSI}?7l${CSI}?2004h`;
const LEAVE = `${CSI}0m${CSI}?2004l${CSI}?7h${CSI}?25h${CSI}?1049l`;
/** The prefix key means here what it means while attached, where that makes sense. */
const AFTER_PREFIX: Record<string, string> = { d: 'q', n: 'n', s: '/', t: 't' };

export interface ScreenListener {
  press(press: Press): void;
  /** The size or the palette has changed, or what was drawn is lost. */
  changed(): void;
}

export class Screen {
  readonly #tty: Tty;
  readonly #leave = (): void => this.#tty.display.signal(LEAVE);
  #rows: readonly string[] = [];
  #isFrozen = false;

  constructor(prefix: string, listener: ScreenListener) {
    const [decoder, reader] = [new StringDecoder(), new PressReader()];
    const changed = (): void => {
      this.#rows = [];
      listener.changed();
    };
    this.#tty = new Tty(prefix);
    process.once('exit', this.#leave);
    this.#tty.display.signal(ENTER);
    this.#tty.display.name('Muster');
    this.#tty.listen({
      changed,
      input: (input) => {
        if (input.kind === 'command') return listener.press({ key: AFTER_PREFIX[input.key] ?? 'unknown' });
        if (input.kind !== 'keys') return;
        for (const press of reader.read(decoder.write(Buffer.from(input.data, 'latin1')))) {
          if ('key' in press && press.key === 'ctrl-l') changed();
          else listener.press(press);
        }
      },
    });
  }

  get size(): Size {
    return this.#tty.display.size;
  }

  get palette(): Palette {
    return paletteFor(process.stdout.getColorDepth(), this.#tty.appearance);
  }

  /** Writes only the rows that differ from what is there, as one update. `badge` goes in the window's title. */
  draw(rows: readonly string[], badge: string): void {
    if (this.#isFrozen) return;
    const changes = rows.map((row, at) => (row === this.#rows[at] ? '' : `${moveTo(0, at)}${CSI}2K${row}`));
    this.#rows = rows;
    if (changes.some(Boolean)) this.#tty.display.signal(`${CSI}?2026h${changes.join('')}${CSI}?2026l`);
    this.#tty.display.badge(badge);
  }

  /** Gives the terminal back as it was found. */
  async close(): Promise<void> {
    this.#isFrozen = true;
    await this.#tty.close();
    process.off('exit', this.#leave);
    this.#leave();
  }
}
