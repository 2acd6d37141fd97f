import { decider } from '@muster/agents/hooks/decisions';
import type { Context } from '@muster/bus/context';
import type { Output } from '@muster/protocol/catalog';
import type { Choice } from '@muster/protocol/driving';
import type { Result, Status, StatusReport } from '@muster/protocol/status';
import { hookSubject } from '@muster/protocol/subjects';
import type { Frame, Terminal } from '@muster/protocol/terminal';
import type { Records } from '@muster/store/records';
import { parseJson } from '@muster/verdict/cast';
import {
  advance,
  begin,
  changeOccupant,
  type Knowledge,
  type Signal,
  verdictOf,
} from '@muster/verdict/engine';
import { maskedDetail } from '@muster/verdict/mask';
import { inTurn } from '@muster/verdict/words';
import { readHook } from '@muster/verdict/read-reports';
import type { Checkpoint } from './checkpoint.ts';
import { HeldHooks } from './held-hooks.ts';
import type { Recipient } from './intake.ts';
import { noticesAfter } from './notices.ts';
import type { Rulebook } from './rulebook.ts';
import type { Spooled } from './spool.ts';

/** A longer payload does not fit in a message, and is left out of recordings. */
const MAX_RELAYED_BYTES = 900_000;

export interface Shared {
  context: Context;
  rulebook: Rulebook;
  store: Records<Checkpoint>;
  publish(id: string, status: Status): void;
}

/** One session: runs the engine on its signals, and publishes and saves what changes. */
export class Tracker implements Recipient {
  name: string;
  readonly token: string;
  readonly launched: string | null;
  readonly #held = new HeldHooks();
  readonly #isRestored: boolean;
  #agent: string | null;
  #known: Knowledge;
  #result: Result | undefined;
  /** What the world has been told. It lags only while the tracker catches up after a restart. */
  #told: Knowledge;
  #status: Status;
  #mode: 'catching-up' | 'live' | 'stopped' = 'catching-up';
  #time: number;
  #revision = -1;
  /** The last report that was looked at for notices. */
  #reportSeq: number;
  #watched = false;
  #hadForeground = false;
  #timer: { at: number; handle: NodeJS.Timeout } | undefined;
  #saved: { gist: string; done: Promise<void> };

  constructor(
    private readonly shared: Shared,
    readonly id: string,
    checkpoint: Checkpoint,
  ) {
    this.name = checkpoint.name;
    this.token = checkpoint.token;
    this.launched = checkpoint.launched;
    this.#agent = checkpoint.agent;
    this.#result = checkpoint.result;
    this.#isRestored = checkpoint.known !== undefined;
    // After a restart, those that the screen still holds may have been passed on already.
    this.#reportSeq = checkpoint.known ? Infinity : 0;
    this.#known = this.#told = checkpoint.known ?? begin(Date.now(), checkpoint.conversation);
    this.#time = this.#known.current.since;
    this.#status = this.#describe();
    this.#saved = { gist: checkpoint.known ? this.#gist() : '', done: Promise.resolve() };
  }

  get status(): Status {
    return this.#status;
  }

  get known(): Knowledge {
    return this.#known;
  }

  /** Starts to publish. Until then the signals that were missed are taken in silence, so they make one change at most. */
  goLive(previous = this.#told): void {
    if (this.#mode !== 'catching-up') return;
    this.#mode = 'live';
    this.#told = previous;
    this.signal({ type: 'time' });
  }

  stop(): void {
    this.#mode = 'stopped';
    this.#held.releaseAll();
    clearTimeout(this.#timer?.handle);
  }

  signal(signal: Signal, time = Date.now()): void {
    if (this.#mode === 'stopped') return;
    // A missed signal has its own time, but none may come before one that was taken.
    const now = (this.#time = Math.min(Math.max(this.#time, time), Date.now()));
    this.#known = this.shared.rulebook.apply(this.#agent, (rules) => {
      const known = advance(rules, this.#known, signal, now);
      return this.#watched ? advance(rules, known, { type: 'seen' }, now) : known;
    });
    if (this.#mode === 'live') this.#tell();
  }

  frame(frame: Frame): void {
    // A frame that was asked for can be overtaken by one that was published.
    if (frame.revision < this.#revision) return;
    const late = this.#revision < 0 && this.#isRestored;
    this.#revision = frame.revision;
    this.signal({ type: 'frame', frame, late });
    const reports = noticesAfter(this.#reportSeq, frame.reports);
    this.#reportSeq = frame.reports.at(-1)?.seq ?? 0;
    const { bus } = this.shared.context;
    if (reports.length > 0)
      bus.call('notify.reports', { id: this.id, reports }).catch((error) => bus.report(error));
  }

  terminal({ exit, viewers, foreground }: Terminal): void {
    if (exit) {
      // After a resume the view holds the end of the earlier process, until the new one starts.
      if (Date.parse(exit.time) >= this.#known.times.start)
        this.signal({ type: 'exit', lost: exit.code === null }, Date.parse(exit.time));
      this.#watched = false;
      return this.goLive();
    }
    const agent = this.launched ?? this.shared.rulebook.recognise(foreground);
    // A program that is killed never takes back what it reported.
    const abandoned =
      !agent && this.#hadForeground && !foreground && inTurn(this.#known.senses.words.osc7501?.claim);
    this.#hadForeground = foreground !== null;
    if (agent !== this.#agent || abandoned)
      this.#known = changeOccupant(this.#known, agent !== null, Date.now());
    this.#agent = agent;
    this.#watched = viewers > 0;
    if (this.#mode === 'live') this.signal({ type: 'time' });
  }

  async hook(agent: string, body: Buffer): Promise<boolean> {
    const conversation = this.#known.conversation?.id;
    const taken = this.#hook({ agent, body, time: Date.now() });
    // The one answer that waits: until this is saved, its spool file must stay.
    if (this.#known.conversation?.id !== conversation) await this.save();
    return taken;
  }

  async awaitDecision(agent: string, body: Buffer, hungUp: AbortSignal): Promise<string | undefined> {
    const { rulebook } = this.shared;
    const payload = parseJson(body.toString());
    const decide = agent === this.#agent && decider(rulebook.manifest(agent)?.hooks ?? 'none', payload);
    if (!decide) return undefined;
    const { facts } = rulebook.apply(agent, (rules) => readHook(rules, payload, this.#status.state));
    return this.#held.hold(facts, decide, hungUp);
  }

  decide(dialog: string, choice: Choice): Output<'status.decide'> {
    const decision = this.#held.decide(dialog, choice);
    if (!decision) return { decision: null };
    this.signal({ type: 'answer' });
    return { decision: { answer: decision.answer, withReason: decision.withReason } };
  }

  async spooled(hooks: Spooled[]): Promise<void> {
    if (this.#mode === 'live') {
      await Promise.all(hooks.map(({ agent, body }) => this.hook(agent, body)));
    } else {
      for (const hook of hooks) this.#hook(hook);
      await this.save();
    }
  }

  report(report: StatusReport): void {
    if (report.state === 'done')
      this.#result = { message: report.message ?? '', time: new Date().toISOString() };
    this.signal({ type: 'report', ...report });
  }

  /** Writes a checkpoint, unless the last one would do as well. */
  save(): Promise<void> {
    const gist = this.#gist();
    if (gist === this.#saved.gist || this.#mode === 'stopped') return this.#saved.done;
    const { name, token, launched, known } = this;
    const checkpoint = {
      name,
      token,
      launched,
      agent: this.#agent,
      conversation: known.conversation,
      known,
      result: this.#result,
    };
    const done = this.shared.store.save(this.id, checkpoint).catch((error: unknown) => {
      this.#saved.gist = '';
      throw error;
    });
    this.#saved = { gist, done };
    return done;
  }

  #hook({ agent, body, time }: Spooled): boolean {
    const payload = parseJson(body.toString());
    if (typeof payload !== 'object' || payload === null) return false;
    // One agent can start another, and some run each other's hooks.
    if (agent !== this.#agent) return true;
    const { bus } = this.shared.context;
    if (body.length <= MAX_RELAYED_BYTES) bus.publish(hookSubject(bus.machine, this.id), body);
    this.signal({ type: 'hook', payload }, time);
    return true;
  }

  #tell(): void {
    const { context, publish } = this.shared;
    const { current: before } = this.#told;
    this.#told = this.#known;
    this.#status = this.#describe();
    this.#held.follow(this.#known.dialogs.open, this.#known.senses.dialogShown);
    publish(this.id, this.#status);
    if (this.#status.state !== before.state || this.#known.current.since !== before.since) {
      const { detail, ...verdict } = verdictOf(this.#known);
      const who = { session: this.id, name: this.name, agent: this.#agent };
      context.emit('session.state', {
        ...who,
        previous: before.state,
        ...verdict,
        detail: detail && maskedDetail(detail),
      });
    }
    this.save().catch((error: unknown) =>
      context.log.warn('A checkpoint was not saved', { session: this.id, error }),
    );
    this.#wakeAt(this.#known.wakeAt);
  }

  /** A timer that fires early does no harm, so one is replaced only by an earlier one. */
  #wakeAt(at: number | undefined): void {
    if (this.#timer && at !== undefined && this.#timer.at <= at) return;
    clearTimeout(this.#timer?.handle);
    const wake = (): void => {
      this.#timer = undefined;
      this.signal({ type: 'time' });
    };
    this.#timer = at === undefined ? undefined : { at, handle: setTimeout(wake, Math.ceil(at - Date.now())) };
  }

  #describe(): Status {
    const { conversation, senses } = this.#known;
    return {
      ...verdictOf(this.#known),
      agent: this.#agent,
      occupant: this.#known.times.start.toString(36),
      topic: senses.topic,
      conversation: conversation && { id: conversation.id, transcript: conversation.transcript },
      report: this.#result,
    };
  }

  /** What a restart must not lose. The screen gives the rest back. */
  #gist(): string {
    const { current, conversation } = this.#known;
    return JSON.stringify([
      this.name,
      this.#agent,
      current.state,
      current.since,
      current.seen,
      current.detail?.text,
      conversation,
      this.#result?.time,
    ]);
  }
}
