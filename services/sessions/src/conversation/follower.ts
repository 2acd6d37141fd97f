import { type FSWatcher, watch } from 'node:fs';
import { FORMATS } from '@muster/agents/transcripts/formats';
import { count } from '@muster/agents/transcripts/tally';
import type { Transcript } from '@muster/agents/transcripts/transcript';
import type { Context } from '@muster/bus/context';
import { hasEnded, type State } from '@muster/protocol/states';
import { until } from '@muster/system/until';
import { isCommand } from '../driving/text.ts';
import type { SessionRecord } from '../record.ts';
import type { Roster } from '../roster.ts';
import { transcriptOf } from './files.ts';
import { movedTo, notesFrom, openedWith } from './notes.ts';

/** How far a transcript can trail the verdict. */
export const TRAIL_MS = 10_000;

const AT_REST: State[] = ['idle', 'done', 'interrupted', 'error'];

/** Keeps one session's record up with its conversation: which it is, where its file is, and what it has used. */
export class Follower {
  #watch: { transcript: Transcript; conversation: string | undefined; watcher: FSWatcher } | undefined;
  #work: Promise<void> | undefined;
  #stale = false;
  #unsaved = false;
  #rested = false;
  #since = '';
  #traced = '';
  #seeking = false;
  #stopped = false;

  constructor(
    private readonly context: Context,
    private readonly roster: Roster,
    private readonly id: string,
    private readonly grew: () => void,
  ) {}

  /** Takes in the session's verdict. */
  update(): void {
    const [record, status] = [this.roster.record(this.id), this.roster.status(this.id)];
    if (!record || !status) return;
    this.#rested = status.state !== 'starting' && (this.#rested || AT_REST.includes(status.state));
    const notes = notesFrom(record, status, this.#rested);
    const isNews = status.since !== this.#since;
    this.#since = status.since;
    if (notes) this.#keep(notes);
    if (record.transcripts && (notes ?? isNews)) void this.catchUp();
    if (isNews && status.state === 'done') void this.#seek();
  }

  /** Resolves once all that is in the file now has been counted. */
  catchUp(): Promise<void> {
    this.#stale = true;
    return (this.#work ??= this.#run().finally(() => (this.#work = undefined)));
  }

  stop(): void {
    this.#stopped = true;
    this.#unwatch();
  }

  async #run(): Promise<void> {
    while (this.#stale && !this.#stopped) {
      this.#stale = false;
      await this.#trace().catch((error: unknown) => this.#report(error));
      await this.#read().catch((error: unknown) => this.#report(error));
      this.grew();
    }
  }

  /** A file that is not there yet has no watch to announce it. */
  async #seek(): Promise<void> {
    const record = this.roster.record(this.id);
    if (this.#seeking || !record?.transcripts || !record.conversation) return;
    this.#seeking = true;
    await until(
      () => this.catchUp().then(() => this.#watch ?? (this.#stopped || !this.#isRunning())),
      TRAIL_MS,
    );
    this.#seeking = false;
  }

  /** With no hooks to say so, the agent's own files show whether a turn went to another conversation. */
  async #trace(): Promise<void> {
    const [record, status] = [this.roster.record(this.id), this.roster.status(this.id)];
    const trace = record?.transcripts && FORMATS[record.transcripts.format].trace;
    const { launchedIn, conversation } = record ?? {};
    if (!trace || !launchedIn || !conversation || !status || status.conversation) return;
    if (status.since === this.#traced || status.state === 'starting' || !record.prompted) return;
    this.#traced = status.since;
    const found = await trace({ id: launchedIn, transcript: conversation.transcript });
    if (found.length === 0 || found.some(({ id }) => id === conversation.id)) return;
    if (this.roster.record(this.id)?.launchedIn !== launchedIn) return;
    this.#keep({ ...movedTo(record, found.length === 1 ? found[0] : undefined), prompted: true });
  }

  async #read(): Promise<void> {
    const record = this.roster.record(this.id);
    const transcript = record && (await this.#open(record));
    if (record && transcript && !record.opening) await this.#noteFirstPrompt(record, transcript);
    if (record && transcript) await this.#count(record, transcript);
    if (!this.#isRunning()) this.#unwatch();
    // A turn's tokens can be counted again, so they are written only when it is over.
    if (this.#unsaved && this.roster.status(this.id)?.state !== 'working') this.#keep({});
  }

  async #open(record: SessionRecord): Promise<Transcript | undefined> {
    const conversation = record.conversation?.id;
    if (this.#watch && this.#watch.conversation === conversation) return this.#watch.transcript;
    this.#unwatch();
    const transcript = await transcriptOf(record);
    if (!transcript || !conversation || this.#stopped || !this.#isIn(conversation)) return undefined;
    if (transcript.path !== record.conversation?.transcript)
      this.#keep({ conversation: { id: conversation, transcript: transcript.path } });
    const watcher = watch(transcript.path, (event) => {
      if (event === 'rename') this.#unwatch();
      void this.catchUp();
    }).on('error', () => this.#unwatch());
    this.#watch = { transcript, conversation, watcher };
    return transcript;
  }

  async #count({ conversation, counted = 0, tally }: SessionRecord, transcript: Transcript): Promise<void> {
    const position = { offset: counted, recent: [] };
    if (await transcript.lost(position)) [position.offset, tally] = [0, undefined];
    for await (const entries of transcript.read(position)) tally = entries.reduce(count, tally);
    if (!this.#isIn(conversation?.id) || position.offset === counted) return;
    this.#unsaved = true;
    this.roster.amend(this.id, { tally, counted: position.offset });
  }

  async #noteFirstPrompt({ conversation }: SessionRecord, transcript: Transcript): Promise<void> {
    const prompt = await transcript.firstPrompt((text) => !isCommand(text));
    const record = this.roster.record(this.id);
    if (prompt && record && this.#isIn(conversation?.id)) this.#keep(openedWith(record, prompt));
  }

  #keep(change: Partial<SessionRecord>): void {
    this.#unsaved = false;
    this.roster.amend(this.id, change);
    this.roster.flush(this.id).catch((error: unknown) => this.#report(error));
  }

  #isIn(conversation: string | undefined): boolean {
    return this.roster.record(this.id)?.conversation?.id === conversation;
  }

  #isRunning(): boolean {
    return !hasEnded(this.roster.status(this.id)?.state ?? 'exited');
  }

  #unwatch(): void {
    this.#watch?.watcher.close();
    this.#watch = undefined;
  }

  #report(error: unknown): void {
    this.context.log.warn('A conversation could not be followed', { session: this.id, error });
  }
}
