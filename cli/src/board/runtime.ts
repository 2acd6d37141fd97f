/** Feeds `update` with what happens, does the jobs that it asks for, and draws when something has changed. */
import type { Bus, Stop } from '@muster/bus/client';
import { Preview } from '@muster/face/preview';
import { waiting } from '@muster/face/sections';
import { titleAlert } from '../attach/alerts.ts';
import { type Departure, type Errand, isDeparture, runErrand } from './jobs/jobs.ts';
import { failure } from './jobs/outcome.ts';
import { type Board, selectedOf } from './model.ts';
import type { Mode } from './modes/modes.ts';
import { type Picture, pictureOf, untilNextAge, withPreview } from './picture.tsx';
import { followRecords } from './records.ts';
import { Screen } from './screen.ts';
import { type Message, scrolled, update } from './update.ts';

/** Ages that tick within this time of each other share a frame. */
const TICK_MS = 1000;
const OWN_SESSION = ['This board runs in this session.'];

export class Runtime {
  readonly stop: Stop;
  #board: Board;
  #shown: { screen: Screen; leave(departure: Departure): void; fail(error: unknown): void } | undefined;
  #picture: Picture | undefined;
  #preview: Preview | undefined;
  #isDue = false;
  #tick: NodeJS.Timeout | undefined;

  constructor(
    private readonly bus: Bus,
    board: Board,
  ) {
    this.#board = board;
    const stopRecords = followRecords(bus, (change) => this.send({ type: 'records', change }));
    const stopLink = bus.whileConnected(() => {
      this.send({ type: 'world', change: { connected: true } });
      if (!this.#board.agents) this.#run({ kind: 'find-agents' });
      this.#run({ kind: 'workspace', errand: { do: 'wake' } });
      return () => this.send({ type: 'world', change: { connected: false } });
    });
    this.stop = () => {
      stopRecords();
      stopLink();
    };
  }

  /** Shows the board until the user goes elsewhere. */
  async show(): Promise<Departure> {
    const measure = (): void =>
      this.send({ type: 'world', change: { size: screen.size, palette: screen.palette } });
    const screen: Screen = new Screen(this.#board.place.prefix, {
      press: (press) => this.#shown && this.send({ type: 'press', press }),
      changed: measure,
    });
    try {
      return await new Promise<Departure>((leave, fail) => {
        this.#shown = { screen, leave, fail };
        measure();
      });
    } finally {
      this.#shown = undefined;
      this.#preview?.stop();
      this.#preview = undefined;
      clearTimeout(this.#tick);
      await screen.close();
    }
  }

  send(message: Message): void {
    const { board, job } = update(this.#board, message);
    this.#board = board;
    this.#picture = undefined;
    this.#drawSoon();
    if (!job) return;
    if (!isDeparture(job)) return this.#run(job, board.submitted ? board.mode : undefined);
    this.#shown?.leave(job);
    this.#shown = undefined;
  }

  #run(errand: Errand, from?: Mode): void {
    void runErrand(this.bus, errand)
      .catch(failure)
      .then((outcome) => this.send({ type: 'finished', outcome, from }));
  }

  /** After all the keys that have already arrived. */
  #drawSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      try {
        if (this.#shown) this.#draw(this.#shown.screen);
      } catch (error) {
        this.#shown?.fail(error);
      }
    });
  }

  #draw(screen: Screen): void {
    const picture = (this.#picture ??= this.#takePicture());
    const { sessions = [], place } = picture.board;
    screen.draw(
      withPreview(picture, this.#follow(picture)),
      titleAlert(waiting(sessions, [place.ownSession])),
    );
    this.#board = update(this.#board, { type: 'drawn' }).board;
  }

  #takePicture(): Picture {
    this.#board = scrolled({ ...this.#board, now: Date.now() });
    const picture = pictureOf(this.#board);
    const wait = untilNextAge(picture);
    clearTimeout(this.#tick);
    if (wait < Infinity) {
      const aligned = Math.ceil((this.#board.now + wait) / TICK_MS) * TICK_MS - this.#board.now;
      this.#tick = setTimeout(() => this.send({ type: 'world', change: { now: Date.now() } }), aligned);
    }
    return picture;
  }

  /** The screen of the selected session, as far as it is known. */
  #follow({ board, layout }: Picture): readonly string[] {
    const selected = layout.preview && selectedOf(board)?.session;
    // A preview of the board itself would change with every frame that showed it.
    const session = selected?.id === board.place.ownSession ? undefined : selected;
    if (!session || !this.#preview?.follows(session)) {
      this.#preview?.stop();
      this.#preview =
        session && new Preview(this.bus, session, board.palette.coloured, () => this.#drawSoon());
    }
    return this.#preview?.lines ?? OWN_SESSION;
  }
}
