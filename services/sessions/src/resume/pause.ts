/** Ending a finished agent to free its memory, when a resume would bring back all that it has. */
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { toMilliseconds } from '@muster/config/setting-types';
import { watchSettings } from '@muster/config/settings';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { State } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import type { Conversations } from '../conversation/conversations.ts';
import type { Driver } from '../driving/driver.ts';
import { endProgram } from '../ending.ts';
import { manifestOf } from '../plan.ts';
import type { Roster } from '../roster.ts';
import { chooseConversation } from './choose.ts';
import type { Resumer } from './resume.ts';

const FINISHED: State[] = ['idle', 'done', 'interrupted'];

/** A background job ends with no signal, so an agent that could not be paused is tried again, but no sooner than this. */
const RETRY_MS = 60_000;

export interface PauseParts {
  context: Context;
  roster: Roster;
  conversations: Conversations;
  resumer: Resumer;
  driver: Driver;
}

/** What a pause would lose, as a clause. What changes fastest is looked at last. */
async function obstacle(
  { context, roster, conversations, driver }: PauseParts,
  id: string,
): Promise<string | undefined> {
  const { bus } = context;
  const { kind, state, since } = roster.find(id);
  if (kind !== 'agent') return 'it was not started as an agent';
  if (!FINISHED.includes(state)) return `its state is ${state}`;
  await conversations.catchUp(id);
  const record = roster.record(id);
  if (record?.program.kind !== 'agent') return 'it was dismissed';
  const choice = await chooseConversation(record, manifestOf(context, record.program));
  if (choice.kind === 'unknown') return `${choice.why}, so it could not be resumed`;
  const [job] = await bus.call('terminal.jobs', { id }, { once: true });
  if (job !== undefined) return `it has a background job, ${job}`;
  const { status, draft } = await bus.call('status.look', { id }, { repeatable: true });
  if (status.since !== since) return `its state is ${status.state}`;
  if (draft !== '')
    return draft === null ? 'its input box cannot be seen, and may hold a draft' : 'it has a draft';
  return driver.hasQueued(id) ? 'prompts wait for it' : undefined;
}

export function pause(parts: PauseParts, { id, name }: Session): Promise<Session> {
  const { context, roster, resumer } = parts;
  return resumer.turns.take(id, async () => {
    if (roster.find(id).state === 'paused') return roster.find(id);
    const why = await obstacle(parts, id);
    if (why)
      throw new MusterError(
        'refused',
        printable(`${name} was not paused: ${why}. \`muster kill\` ends it anyway.`),
      );
    await roster.flush(id);
    await context.bus.call('status.halt', { id, state: 'paused' }, { repeatable: true });
    await endProgram(context, roster, roster.find(id));
    // A prompt that came after the last look was accepted for a running agent.
    if (parts.driver.hasQueued(id))
      resumer.wake(roster.find(id), undefined).catch((error: unknown) => context.bus.report(error));
    return roster.find(id);
  });
}

/** Pauses each agent that has been finished and unwatched for `sessions.pause-after`. */
export function pauseFinished(parts: PauseParts): Stop {
  const { context, roster } = parts;
  let delay = 0;
  const timers = new Map<string, NodeJS.Timeout>();
  const cancel = (id: string): void => {
    clearTimeout(timers.get(id));
    timers.delete(id);
  };
  const attempt = async (session: Session): Promise<void> => {
    await pause(parts, session).catch((error: unknown) => isMusterError(error) || context.bus.report(error));
    cancel(session.id);
    if (roster.record(session.id)) plan(roster.find(session.id), Math.max(delay, RETRY_MS));
  };
  const plan = (session: Session, wait = delay): void => {
    const { id, kind, state } = session;
    if (delay === 0 || kind !== 'agent' || !FINISHED.includes(state) || roster.terminal(id)?.viewers)
      return cancel(id);
    if (!timers.has(id))
      timers.set(
        id,
        setTimeout(() => void attempt(session), wait),
      );
  };
  const readSetting = (): void => {
    delay = toMilliseconds(context.settings()['sessions.pause-after']);
    [...timers.keys()].forEach(cancel);
    for (const session of roster.list()) plan(session);
  };
  const stopWatching = watchSettings(context.home, readSetting);
  readSetting();
  roster.on('session', plan).on('removed', cancel);
  return () => {
    stopWatching();
    roster.off('session', plan).off('removed', cancel);
    timers.forEach(clearTimeout);
  };
}
