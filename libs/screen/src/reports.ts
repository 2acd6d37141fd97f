import type { Report } from '@muster/protocol/terminal';
import type { Sequence } from './sequences.ts';

/** Titles, the working folder, notifications and progress, shell prompts, and the program's own state. */
const REPORTED = new Set([0, 2, 7, 9, 99, 133, 777, 7501]);
/** Kept of each kind, so that a spinning title cannot push out a report of state. The oldest goes. */
const MAX_OF_A_KIND = 8;
/** Longer reports are cut. */
const MAX_LENGTH = 4096;
/** As in xterm, a push onto a full stack of titles forgets the oldest. */
const MAX_TITLE_DEPTH = 10;

/** What a program has said about itself. */
export class Reports {
  title = '';
  /** Of the newest report, or 0. */
  seq = 0;
  readonly #latest: Report[] = [];
  readonly #titles: string[] = [];

  latest(): Report[] {
    return [...this.#latest];
  }

  follow(sequence: Sequence): void {
    if (sequence.kind === 'osc' && REPORTED.has(sequence.code) && sequence.data !== '?') {
      this.#add(sequence.code, sequence.data.slice(0, MAX_LENGTH));
    } else if (sequence.kind === 'csi' && sequence.name === 't' && sequence.params[1] !== 1) {
      if (sequence.params[0] === 22 && this.#titles.push(this.title) > MAX_TITLE_DEPTH) this.#titles.shift();
      if (sequence.params[0] === 23) this.#add(2, this.#titles.pop() ?? this.title);
    }
  }

  #add(code: number, data: string): void {
    if (code === 0 || code === 2) this.title = data;
    const ofKind = this.#latest.filter((report) => report.code === code);
    if (ofKind.length === MAX_OF_A_KIND) this.#latest.splice(this.#latest.indexOf(ofKind[0] as Report), 1);
    this.#latest.push({ seq: ++this.seq, code, data });
  }
}
