import type { Frame } from '@muster/protocol/terminal';
import { type Clock, steadyClock } from './clock.ts';
import { SYNCHRONIZED } from './modes.ts';
import type { Screen } from './screen.ts';

/** One redraw arrives as several reads, so even "at once" waits for the rest of it. */
const SETTLE_MS = 4;
/** Between frames while output goes on. Shorter makes status quicker, and every busy session dearer. */
const THROTTLE_MS = 200;
/** Between frames in which only spinners and counters moved. */
const ANIMATION_MS = 1000;
/** A report, Enter or Esc comes just before the redraw that matters, so frames come faster for a moment. */
const EAGER = { forMs: 400, everyMs: 25 };
/** A program that never ends its synchronized update is shown as it is after this long. */
const MAX_UPDATE_MS = 150;

const SPINNER = /[\u2800-\u28ff◐◑◒◓]/g;
/** Legacy, then the kitty protocol, then modifyOtherKeys. Ctrl+C counts as Esc. */
const ESCAPE = /^(\x1b|\x03|\x1b\[(27(;1)?|99;5)u|\x1b\[27;5;99~)$/;
const ENTER = /(?<!\x1b)\r$|\x1b\[13(;1)?u$/;
const FOCUS_OR_MOUSE = /^\x1b\[[IO<M]/;

type Key = NonNullable<Frame['key']>;

/** Decides when a screen's frame is published: only on change, and with no timer while nothing changes. */
export class FrameFeed {
  readonly #screen: Screen;
  readonly #publish: (frame: Frame) => void;
  readonly #clock: Clock;
  #last: { frame: Frame; time: number } | undefined;
  #timer: { time: number; cancel: () => void } | undefined;
  #key: Key | undefined;
  #reportSeq = 0;
  #lookedAt = -Infinity;
  #newsAt = -Infinity;
  #eagerUntil = -Infinity;
  #updatingSince: number | undefined;

  constructor(screen: Screen, publish: (frame: Frame) => void, clock: Clock = steadyClock) {
    this.#screen = screen;
    this.#publish = publish;
    this.#clock = clock;
  }

  /** What the screen shows now. */
  frame(): Frame {
    return { ...this.#screen.frame(), ...(this.#key && { key: this.#key }) };
  }

  /** Call after each write to the screen, and after a resize. */
  changed(): void {
    const now = this.#clock.now();
    if (this.#hasNews()) {
      const isFlood = now < this.#newsAt + EAGER.everyMs;
      this.#newsAt = now;
      this.#eagerUntil = now + EAGER.forMs;
      if (!isFlood) return this.#lookAt(now + SETTLE_MS);
    }
    const gap = now < this.#eagerUntil ? EAGER.everyMs : THROTTLE_MS;
    this.#lookAt(Math.max(now + SETTLE_MS, this.#lookedAt + gap));
  }

  /** Call with all that is typed into the terminal. Only the kind of key is kept. */
  typed(input: Uint8Array | string): void {
    const text = (typeof input === 'string' ? input : Buffer.from(input.subarray(-16)).toString()).slice(-16);
    if (FOCUS_OR_MOUSE.test(text)) return;
    const kind = ESCAPE.test(text) ? 'escape' : ENTER.test(text) ? 'enter' : 'other';
    this.#key = { seq: (this.#key?.seq ?? 0) + 1, kind };
    if (kind === 'other') return;
    // What Enter and Esc mean depends on the screen that they were pressed at, so it goes with them.
    this.#eagerUntil = this.#clock.now() + EAGER.forMs;
    this.#send(this.frame());
  }

  /** Publishes what is still unpublished and leaves no timer. Call it when the program has ended. */
  flush(): void {
    this.#cancel();
    const frame = this.frame();
    if (compare(this.#last?.frame, frame) !== 'same') this.#send(frame);
  }

  /** Whether a new report says more than that a spinner turned, or the same thing again. */
  #hasNews(): boolean {
    const known = this.#reportSeq;
    this.#reportSeq = this.#screen.reportSeq;
    if (this.#reportSeq === known) return false;
    const reports = this.#screen.reports();
    return reports.some(({ seq, code, data }) => {
      if (seq <= known) return false;
      const before = reports.findLast((report) => report.code === code && report.seq < seq);
      return before?.data.replace(SPINNER, '*') !== data.replace(SPINNER, '*');
    });
  }

  #lookAt(time: number): void {
    if (this.#timer && this.#timer.time <= time) return;
    this.#cancel();
    this.#timer = { time, cancel: this.#clock.at(time, () => this.#look()) };
  }

  #cancel(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
  }

  #look(): void {
    this.#timer = undefined;
    const now = this.#clock.now();
    if (this.#screen.modes.isSet(SYNCHRONIZED)) {
      this.#updatingSince ??= now;
      if (now < this.#updatingSince + MAX_UPDATE_MS) return this.#lookAt(this.#updatingSince + MAX_UPDATE_MS);
    }
    this.#updatingSince = undefined;
    this.#lookedAt = now;
    const frame = this.frame();
    // A title that changed and changed back is news too.
    const change = this.#newsAt >= (this.#last?.time ?? 0) ? 'real' : compare(this.#last?.frame, frame);
    if (change === 'same') return;
    const due = (this.#last?.time ?? -Infinity) + ANIMATION_MS;
    if (change === 'animation' && now < due && now >= this.#eagerUntil) this.#lookAt(due);
    else this.#send(frame);
  }

  #send(frame: Frame): void {
    this.#last = { frame, time: this.#clock.now() };
    this.#publish(frame);
  }
}

function compare(before: Frame | undefined, after: Frame): 'same' | 'animation' | 'real' {
  if (!before || facts(before) !== facts(after)) return 'real';
  const moved = after.lines.flatMap((line, row) => (line === before.lines[row] ? [] : [row]));
  if (moved.some((row) => letters(after.lines[row]) !== letters(before.lines[row]))) return 'real';
  return moved.length > 0 || looks(before) !== looks(after) ? 'animation' : 'same';
}

function facts({ cols, rows, title, reports, keyboard, key }: Frame): string {
  const newest = reports.findLast(({ code }) => code !== 0 && code !== 2)?.seq;
  return JSON.stringify([cols, rows, title.replace(SPINNER, '*'), newest, keyboard, key]);
}

function looks({ title, cursor, dim }: Frame): string {
  return JSON.stringify([title, cursor, dim]);
}

function letters(line = ''): string {
  return line.replace(/\P{L}+/gu, '');
}
