import type { Context } from '@muster/bus/context';
import { isMusterError, messageOf } from '@muster/protocol/errors';
import { STARTUP_MS } from '@muster/protocol/prompts';
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { restoringUntil } from '../resume/restoring.ts';
import type { Roster } from '../roster.ts';
import type { Entry, Prompts } from './prompts.ts';
import {
  afterPaste,
  beforePaste,
  isWorking,
  type Progress,
  STARTING,
  type Step,
  type Wait,
  writesOf,
} from './steps.ts';
import { keystrokes } from './text.ts';
import { type Habits, habitsOf, type Look, Watch } from './watch.ts';

/** After a look or a write failed, as while a service restarts. */
const RETRY_MS = 1000;
/** After so many in a row, the sender is told. */
const MAX_FAILURES = 3;
/** Frames are thinned out, so while text is being typed the screen is also looked at this often at first. */
const ECHO = { everyMs: 20, forMs: 500 };

export interface Parts {
  context: Context;
  roster: Roster;
  prompts: Prompts;
  /** Resumes a paused session, with these variables or else a login shell's. */
  wake(session: Session, env: Record<string, string> | undefined): Promise<void>;
}

/**
 * Delivers one session's prompts, in order. What it is about to write is saved first, so that after a
 * crash the screen and the host's count of writes tell its successor how far it got.
 */
export class Courier {
  readonly #watch: Watch;
  #current: { id: string; progress?: Progress; habits?: Habits } | undefined;
  #stopped = false;

  constructor(
    private readonly parts: Parts,
    private readonly session: string,
  ) {
    this.#watch = new Watch(parts.context, parts.roster, session);
  }

  /** Runs until the queue is empty, and calls `done` in the same tick as it finds it so. */
  async run(done: () => void): Promise<void> {
    const { context, roster, prompts } = this.parts;
    const noteWork = (session: Session): void => {
      const progress = this.#current?.progress;
      if (session.id === this.session && progress?.enters && isWorking(session)) progress.sawWork = true;
    };
    roster.on('session', noteWork);
    let failures = 0;
    for (let queue; !this.#stopped && (queue = prompts.pending(this.session))[0];) {
      try {
        await this.#advance(queue[0], queue);
        failures = 0;
      } catch (error) {
        if (++failures === MAX_FAILURES || !isMusterError(error))
          context.log.warn('A prompt is held up', { session: this.session, error });
        if (failures >= MAX_FAILURES) await Promise.allSettled([this.#admitTrouble(queue[0], error)]);
        await this.#watch.changed('session', Date.now() + RETRY_MS);
      }
    }
    roster.off('session', noteWork);
    this.#watch.stop();
    done();
  }

  stir(): void {
    this.#watch.stir();
  }

  stop(): void {
    this.#stopped = true;
    this.stir();
  }

  async #advance(entry: Entry, queue: Entry[]): Promise<void> {
    const { context, roster, prompts } = this.parts;
    const overdue = queue.find(({ expires }) => Date.parse(expires) <= Date.now());
    if (overdue) return prompts.end(overdue.id, 'expired', overdue.reason ?? 'it waited too long');
    if (this.#current?.id !== entry.id) this.#current = { id: entry.id };
    const current = this.#current;

    const session = roster.list().find(({ id }) => id === this.session);
    const absent = absence(entry, session, roster.record(this.session) !== undefined);
    if (absent || !session) return this.#take(absent ?? STARTING, entry, queue);
    const look = await this.#watch.look();
    if (entry.occupant !== null && entry.occupant !== look.status.occupant)
      return prompts.end(entry.id, 'failed', 'the program that it was meant for has gone');

    const habits = (current.habits ??= habitsOf(context, look.status.agent));
    const scene = { entry, habits, look, hostPid: session.hostPid, now: Date.now() };
    if (entry.state === 'queued') {
      const until = restoringUntil(roster.record(this.session)?.restoring, look, scene.now);
      if (until) return this.#take({ ...STARTING, onState: false, until }, entry, queue);
      const newest = queue.reduce((latest, { created }) => (created > latest ? created : latest), '');
      const step = beforePaste(scene, newest);
      if (step.do !== 'paste') return this.#take(step, entry, queue);
      return this.#paste(entry, habits, look, session.hostPid);
    }

    const progress = (current.progress ??= { since: scene.now, enters: 0 });
    if (entry.reason !== null) progress.since = scene.now;
    const step = afterPaste(scene, progress);
    if (look.draft) progress.shownAt ??= scene.now;
    progress.sawDialog ||= look.dialog !== null;
    if (step.do === 'enter') return this.#enter(entry, look, progress);
    return this.#take(step, entry, queue);
  }

  async #admitTrouble({ id, queue, state }: Entry, error: unknown): Promise<void> {
    const reason = `Muster is in trouble (${printable(messageOf(error))})`;
    if (queue || state === 'typing') this.parts.prompts.explain(id, reason);
    else await this.parts.prompts.end(id, 'refused', reason);
  }

  async #take(step: Step, entry: Entry, queue: Entry[]): Promise<void> {
    const { prompts } = this.parts;
    if (step.do === 'wait') return this.#wait(step, entry, queue);
    if (step.do === 'end') return prompts.end(entry.id, step.state, step.reason);
    await this.#requeue(entry);
  }

  async #requeue({ id }: Entry): Promise<void> {
    this.#current = undefined;
    await this.parts.prompts.update(id, { state: 'queued', before: null, entered: null });
  }

  async #wait(
    { reason, brief, onState, until = Infinity }: Wait,
    entry: Entry,
    queue: Entry[],
  ): Promise<void> {
    const { prompts } = this.parts;
    const now = Date.now();
    const patience = entry.queue || entry.entered ? Infinity : Date.parse(entry.created) + STARTUP_MS;
    if (reason && patience !== Infinity && (!brief || now >= patience)) {
      const left = entry.state === 'typing' ? ', and the text may be left in its input box' : '';
      return prompts.end(entry.id, 'refused', reason + left);
    }
    prompts.explain(entry.id, reason ?? null);
    // They were read when the wait began, and the user may be editing them to end it.
    if (reason && this.#current) this.#current.habits = undefined;
    const { since = 0, enteredAt = since } = this.#current?.progress ?? {};
    const echo = !reason && now < enteredAt + ECHO.forMs ? now + ECHO.everyMs : Infinity;
    const expiries = queue.map(({ expires }) => Date.parse(expires));
    const wakeAt = Math.min(until, echo, reason ? patience : Infinity, ...expiries);
    await this.#watch.changed(onState ? 'session' : 'frame', wakeAt);
  }

  async #paste(entry: Entry, habits: Habits, first: Look, hostPid: number | null): Promise<void> {
    const before = { hostPid, writes: writesOf(first) };
    if (!(await this.parts.prompts.update(entry.id, { state: 'typing', reason: null, before }))) return;
    // The save took a while. If this look is not as good as the first, nothing has been written.
    const look = await this.#watch.look();
    const step = beforePaste({ entry, habits, look, hostPid, now: Date.now() }, new Date().toISOString());
    const same = writesOf(look) === before.writes && look.status.occupant === first.status.occupant;
    const data = keystrokes(entry.text, look.frame.keyboard.bracketedPaste, habits);
    if (step.do !== 'paste' || !same || !(await this.#write(entry, data, look))) return this.#requeue(entry);
    this.#current = { id: entry.id, habits, progress: { since: Date.now(), enters: 0 } };
  }

  async #enter(entry: Entry, look: Look, progress: Progress): Promise<void> {
    // A turn that ended while the text waited in the box is not this prompt's.
    if (!entry.entered || (entry.entered < look.status.since && look.status.source !== 'keys'))
      return void (await this.parts.prompts.update(entry.id, {
        entered: new Date().toISOString(),
        reason: null,
      }));
    if (!(await this.#write(entry, '\r', look))) return;
    progress.enters++;
    progress.enteredAt = Date.now();
  }

  /** A plain program has no dialogs to guard against, and may print without pause. */
  async #write({ id }: Entry, data: string, look: Look): Promise<boolean> {
    if (this.#stopped || this.parts.prompts.get(id)?.state !== 'typing') return false;
    return this.#watch.write(data, look.status.agent === null ? undefined : look);
  }
}

/** The step for a session that has no screen to look at. */
function absence({ state }: Entry, session: Session | undefined, isKnown: boolean): Step | undefined {
  const gone = !isKnown || session?.state === 'exited';
  if (!gone && session?.state !== 'paused') return undefined;
  if (state === 'typing')
    return { do: 'end', state: 'failed', reason: 'its program ended before a turn was seen to start' };
  return gone
    ? { do: 'end', state: 'failed', reason: 'its program ended first' }
    : { ...STARTING, reason: 'it is paused' };
}
