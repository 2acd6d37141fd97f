import type { Session } from '@muster/protocol/sessions';
import { byUrgency } from '@muster/protocol/states';
import type { Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { CSI, moveTo } from '@muster/screen/sequences';
import fuzzysort from 'fuzzysort';
import { age, headline, LOOKS, stateLabel } from '../output/session.ts';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';
import type { Tty } from './tty.ts';

const KEY = /\x1b[[O][\d;]*[@-~]|[^]/gu;
const STEPS: Record<string, number> = {
  ...Object.fromEntries([`${CSI}A`, '\x1bOA', '\x10', `${CSI}Z`].map((key) => [key, -1])),
  ...Object.fromEntries([`${CSI}B`, '\x1bOB', '\x0e', '\t'].map((key) => [key, 1])),
};
const HELP = 'type to filter · ↑↓ move · enter switch · esc back';

/** A list to pick a session from, over the whole screen. */
export class Switcher {
  #query = '';
  /** By id, so that it stays put when the list changes under it. */
  #selected: string | undefined;

  constructor(
    private readonly tty: Tty,
    private readonly sessions: () => Session[],
    private readonly current: string,
  ) {}

  /** Gives the chosen session, or nothing if the user backs out. */
  choose(): Promise<Session | undefined> {
    const { tty } = this;
    tty.display.reset();
    tty.display.write(`${CSI}?1049h`);
    this.draw();
    return new Promise((resolve) => {
      const finish = (session?: Session): void => {
        tty.listen(undefined);
        resolve(session);
      };
      tty.listen({
        changed: () => this.draw(),
        input: (input) => {
          if (input.kind === 'command') return finish();
          if (input.kind !== 'keys') return;
          for (const key of Buffer.from(input.data, 'latin1').toString().match(KEY) ?? []) {
            const { matches, index } = this.#list();
            if (key === '\x1b' || key === '\x03') return finish();
            if (key === '\r' && matches[index]) return finish(matches[index]);
            this.#press(key, matches, index);
          }
          this.draw();
        },
      });
    });
  }

  draw(): void {
    const { size } = this.tty.display;
    const rows = this.#render(size).map((row, at) => `${moveTo(0, at)}${CSI}2K${row}`);
    const prompt = `${CSI}H${CSI}2K${table([[`${style.bold('Switch to')} ›`]], size.cols).join('')} ${this.#query}`;
    this.tty.display.write(`${CSI}?7l${rows.join('')}${prompt}`);
  }

  #press(key: string, matches: Session[], index: number): void {
    const step = STEPS[key];
    if (step) this.#selected = matches.at((index + step) % matches.length)?.id;
    else if (key === '\x7f' || key === '\b') this.#filter([...this.#query].slice(0, -1).join(''));
    else if (key === '\x15') this.#filter('');
    else if (key === printable(key)) this.#filter(this.#query + key);
  }

  #filter(query: string): void {
    [this.#query, this.#selected] = [query, undefined];
  }

  /** The current session comes last, so that Enter alone goes to the most urgent other one. */
  #list(): { matches: Session[]; index: number } {
    const isCurrent = ({ id }: Session): number => Number(id === this.current);
    const all = this.sessions().sort((a, b) => isCurrent(a) - isCurrent(b) || byUrgency(a, b));
    const keys = ['name', 'topic', 'agent'];
    const matches = this.#query ? fuzzysort.go(this.#query, all, { keys }).map(({ obj }) => obj) : all;
    return {
      matches,
      index: Math.max(
        0,
        matches.findIndex(({ id }) => id === this.#selected),
      ),
    };
  }

  #render({ cols, rows }: Size): string[] {
    const { matches, index } = this.#list();
    const height = Math.max(1, rows - 3);
    const top = Math.max(0, index - height + 1);
    const cells = matches.slice(top, top + height).map((session, at) => {
      const { sign, tone } = LOOKS[session.state];
      const name = printable(session.name);
      return [
        top + at === index ? style.bold(`❯ ${name}`) : `  ${name}`,
        style[tone](`${sign} ${stateLabel(session)}`),
        age(session.since),
        session.id === this.current ? style.dim('(here)') : headline(session),
      ];
    });
    const list = cells.length > 0 ? table(cells, cols) : [style.dim('  No session matches.')];
    const body = Array.from({ length: height }, (_, at) => list[at] ?? '');
    return ['', '', ...body, ...table([[style.dim(HELP)]], cols)].slice(0, rows);
  }
}
