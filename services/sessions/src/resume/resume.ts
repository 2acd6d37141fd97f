import { existsSync, mkdirSync } from 'node:fs';
import type { Manifest } from '@muster/agents/manifest';
import type { Context } from '@muster/bus/context';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import { loginEnvironment } from '@muster/system/login';
import { Turns } from '@muster/system/turns';
import type { Conversations } from '../conversation/conversations.ts';
import { movedTo } from '../conversation/notes.ts';
import { endProgram, forget, scratchFolder } from '../ending.ts';
import { type Env, inheritable } from '../environment.ts';
import { freeName } from '../names.ts';
import { manifestOf, type Plan, planProgram } from '../plan.ts';
import type { SessionRecord } from '../record.ts';
import type { Roster } from '../roster.ts';
import { listed, start, track } from '../start.ts';
import { restoreFolder, surroundingsOf } from '../workspace.ts';
import { type Choice, chooseConversation, namedConversation } from './choose.ts';
import type { History } from './history.ts';
import { lastWordsOf } from './restoring.ts';

type Request = Input<'sessions.resume'>;
type Resumed = Output<'sessions.resume'>;

/** The resumer's variables, but those that say where the conversation is kept are as they were at the launch. */
function environmentOf(
  record: SessionRecord,
  manifest: Manifest | undefined,
  caller: Env,
  workspace: Env,
): Env {
  const passed = Object.entries(inheritable(caller)).filter(([name]) => !manifest?.remember.includes(name));
  return { ...Object.fromEntries(passed), ...workspace, ...record.remembered, ...record.env };
}

async function choose(
  record: SessionRecord,
  manifest: Manifest | undefined,
  request: Request,
): Promise<Choice> {
  const { conversation: id, fresh, picker } = request;
  if (id && !manifest)
    throw new MusterError('refused', `${record.name} is no agent, and has no conversations.`);
  if (fresh || !manifest) return { kind: 'fresh' };
  if (id) return namedConversation(record, id);
  const choice = await chooseConversation(record, manifest);
  if (choice.kind !== 'unknown' || (picker && manifest.picker)) return choice;
  const ways = manifest.resume
    ? 'with --conversation ID opens the one you name, and with --fresh'
    : '--fresh';
  throw new MusterError(
    'refused',
    printable(
      `${record.name} was not resumed: ${choice.why}. \`muster resume ${record.name}\` ${ways} begins anew.`,
    ),
  );
}

/** The record for a program that starts again. What was counted stays if its conversation does. */
function renewed(record: SessionRecord, { talk }: Plan, choice: Choice): SessionRecord {
  const { transcripts, launchedIn, prompted } = talk;
  // The user may leave the picker with no choice.
  if (choice.kind === 'unknown') return { ...record, transcripts, launchedIn };
  const conversation =
    choice.kind === 'exact' ? { id: choice.id, transcript: choice.transcript } : talk.conversation;
  const stays = choice.kind === 'exact' && choice.id === record.conversation?.id;
  return {
    ...record,
    ...(stays ? {} : movedTo(record, conversation)),
    conversation,
    transcripts,
    launchedIn,
    prompted,
  };
}

/** Starts ended sessions again. What it does to one session, it does one thing at a time. */
export class Resumer {
  /** By the session's id. */
  readonly turns = new Turns();
  readonly #starting = new Map<string, SessionRecord>();

  constructor(
    private readonly context: Context,
    private readonly roster: Roster,
    private readonly history: History,
    private readonly conversations: Conversations,
  ) {
    for (const { id } of roster.list())
      this.turns.take(id, () => this.#mend(id)).catch(context.bus.report.bind(context.bus));
  }

  /** A session that runs already is left as it is, so the request can be repeated. */
  async resume(request: Request): Promise<Resumed> {
    const record = await this.history.find(request.session);
    return this.turns.take(record.id, () => this.#resume(record, request));
  }

  /** Resumes a session for a prompt. A command is run again only when that is asked for outright. */
  async wake({ id, name }: Session, env: Env | undefined): Promise<void> {
    if (this.roster.record(id)?.program.kind === 'command')
      throw new MusterError(
        'refused',
        `${name} is paused, so nothing was typed. \`muster resume\` runs its command again.`,
      );
    await this.resume({ session: id, env, fresh: false, picker: false });
  }

  /** Finishes a pause, or undoes a resume, in the middle of which this service died. */
  async #mend(id: string): Promise<void> {
    const { context, roster } = this;
    const state = roster.status(id)?.state;
    if (state === 'paused') await endProgram(context, roster, roster.find(id));
    if (state === 'starting' && roster.terminal(id)?.exit) await this.#halt(id, 'paused');
  }

  async #resume(found: SessionRecord, request: Request): Promise<Resumed> {
    const { context, roster, conversations } = this;
    const { id } = found;
    if (roster.record(id) && !hasEnded(roster.find(id).state)) {
      if (request.fresh || request.conversation)
        throw new MusterError(
          'refused',
          `${found.name} is still running. End it first with \`muster kill\`.`,
        );
      return { ...roster.find(id), resumed: 'already', note: null };
    }
    await this.#mend(id);
    await conversations.catchUp(id);
    const record = conversations.latest(found);
    const manifest = record.program.kind === 'agent' ? manifestOf(context, record.program) : undefined;
    const choice = await choose(record, manifest, request);
    await this.#provideFolder(record);
    const { env: provided, ...surroundings } = await surroundingsOf(context, record.cwd);
    const env = environmentOf(record, manifest, request.env ?? (await loginEnvironment()), provided);
    const opening = {
      ...surroundings,
      resume: choice.kind === 'exact' ? choice.id : undefined,
      picker: choice.kind === 'unknown',
    };
    const plan = await planProgram(context, record.program, record.cwd, env, opening);
    const next = { ...renewed(conversations.latest(found), plan, choice), size: request.size ?? record.size };
    const isLate = choice.kind === 'exact' && manifest?.driving.restoresLate;
    const pid = await this.#start(
      { ...next, restoring: isLate ? await lastWordsOf(next) : undefined },
      plan,
      env,
    );
    const session = await listed(
      roster,
      next,
      (now) => roster.terminal(id)?.pid === pid && (now.pid === pid || Boolean(roster.terminal(id)?.exit)),
    );
    return choice.kind === 'unknown'
      ? { ...session, resumed: 'picker', note: choice.why }
      : { ...session, resumed: choice.kind, note: null };
  }

  async #provideFolder({ id, name, cwd }: SessionRecord): Promise<void> {
    if (cwd === scratchFolder(this.context.home, id)) mkdirSync(cwd, { recursive: true });
    if (!existsSync(cwd)) await restoreFolder(this.context, cwd);
    if (!existsSync(cwd))
      throw new MusterError(
        'not-found',
        `${name}'s folder, ${printable(cwd)}, is gone. Bring it back to resume there.`,
      );
  }

  /** Two processes in one conversation would write over each other. */
  #assertAlone({ id, name, label, conversation }: SessionRecord): void {
    const running = this.roster.names().filter((other) => this.conversations.isRunning(other.id));
    const twin = [...running, ...this.#starting.values()].find(
      (other) =>
        other.id !== id &&
        other.label === label &&
        conversation &&
        other.conversation?.id === conversation.id,
    );
    if (twin)
      throw new MusterError(
        'refused',
        `${name}'s conversation is open in ${twin.name}. Attach to that, or end it first.`,
      );
  }

  async #start(next: SessionRecord, plan: Plan, env: Env): Promise<number> {
    const { context, roster } = this;
    const { id } = next;
    const [before, state] = [roster.record(id), roster.status(id)?.state];
    // No waiting from here to the claim, or two resumes could take one conversation or one name.
    this.#assertAlone(next);
    const taken = !before && roster.names().some(({ name }) => name === next.name);
    const record = { ...next, name: taken ? freeName(next.name, roster.names()) : next.name };
    this.#starting.set(id, record);
    try {
      if (!before) await roster.save(record);
      const hooks = await track(context, record);
      if (before) {
        // The earlier verdict names the earlier conversation, which the record would learn again.
        await listed(roster, record, ({ occupant }) => occupant === hooks.status.occupant);
        await roster.save({ ...record, name: this.conversations.latest(record).name });
      }
      const pid = await start(context, record, plan, { env, hooks, again: true });
      await this.history.drop(id);
      return pid;
    } catch (error) {
      // Only the reply may have been lost.
      if (roster.terminal(id)?.exit === null) throw error;
      if (before)
        await Promise.allSettled([
          roster.save(before),
          this.#halt(id, state === 'exited' ? state : 'paused'),
        ]);
      else await forget(context, roster, id);
      throw error;
    } finally {
      this.#starting.delete(id);
    }
  }

  #halt(id: string, state: 'paused' | 'exited'): Promise<unknown> {
    return this.context.bus.call('status.halt', { id, state }, { repeatable: true });
  }
}
