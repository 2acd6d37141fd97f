import type { Bus, Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import type { Reply } from '@muster/protocol/conversation';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded, STATES } from '@muster/protocol/states';
import { frameSubject } from '@muster/protocol/subjects';
import { insist, roundUntil } from './sending.ts';

export const GOALS = [...STATES, 'needs-you', 'reply'] as const;
export type Goal = (typeof GOALS)[number];
export type Condition = { goals: Goal[]; since?: string | undefined } | { text: string };
export type Arrived = Session & { reply?: Reply };

/** One session's wait, which ends one way or the other. */
interface Waiter {
  /** Gets the session as it is now, and again after each change. */
  update(session: Session): void;
  stop?: Stop;
}

interface Ending {
  arrive(session: Arrived): void;
  fail(error: unknown): void;
}

const describe = (condition: Condition): string =>
  'goals' in condition
    ? condition.goals.map((goal) => (goal === 'reply' ? goal : `be ${goal}`)).join(' or ')
    : `show "${condition.text}"`;

function endedFirst({ name, state, exitCode }: Session, condition: Condition): MusterError {
  if (state === 'paused')
    return new MusterError(
      'failed',
      `${name} is paused, and will not ${describe(condition)} before \`muster resume\`.`,
    );
  const how = exitCode === null ? 'ended' : `exited with ${exitCode}`;
  return new MusterError(
    'failed',
    `${name} ${how}, and will never ${describe(condition)}. \`muster read\` shows its last screen.`,
  );
}

function stateWaiter(goals: Goal[], { arrive, fail }: Ending): Waiter {
  return {
    update(session) {
      if (goals.includes(session.state) || (session.needsYou && goals.includes('needs-you'))) arrive(session);
      else if (hasEnded(session.state) && !goals.includes('reply')) fail(endedFirst(session, { goals }));
    },
  };
}

/** The service says when no reply will come, since one can still be on its way after an exit. */
function replyWaiter(
  bus: Bus,
  target: Session,
  { goals, since: given }: { goals: Goal[]; since?: string | undefined },
  ending: Ending,
): Waiter {
  const states = stateWaiter(goals, ending);
  // A reply can be in the transcript a moment before its turn is seen to end.
  const since = given ?? (target.state === 'working' ? target.since : new Date().toISOString());
  let latest: Session | undefined = target;
  const ask = async (): Promise<void> => {
    while (latest) {
      const request = { session: target.id, since, waitMs: roundUntil(Infinity) };
      const { reply } = await insist(bus, 'sessions.reply', request);
      if (reply)
        return ending.arrive({ ...(await insist(bus, 'sessions.find', { session: target.id })), reply });
    }
  };
  ask().catch((error: unknown) =>
    latest && goals.includes(latest.state) ? ending.arrive(latest) : ending.fail(error),
  );
  return { update: (session) => states.update((latest = session)), stop: () => (latest = undefined) };
}

function waiterFor(bus: Bus, target: Session, condition: Condition, ending: Ending): Waiter {
  if ('text' in condition) return textWaiter(bus, target, condition.text, ending);
  return condition.goals.includes('reply')
    ? replyWaiter(bus, target, condition, ending)
    : stateWaiter(condition.goals, ending);
}

/** Text can scroll past between two frames, so a frame is only the cue to search the history. */
function textWaiter(bus: Bus, target: Session, text: string, { arrive, fail }: Ending): Waiter {
  let latest = target;
  let searching = false;
  let stale = false;

  const search = async (): Promise<void> => {
    for (searching = stale = true; stale;) {
      stale = false;
      const ended = hasEnded(latest.state);
      for (const source of ['screen', 'history'] as const) {
        const { lines } = await bus.call('pty.read', { id: target.id, source }, { repeatable: true });
        if (lines.join('\n').includes(text)) return arrive(latest);
      }
      if (ended) return fail(endedFirst(latest, { text }));
    }
    searching = false;
  };
  const look = (): void => {
    stale = true;
    if (!searching) search().catch(fail);
  };

  return {
    stop: bus.subscribe(frameSubject(bus.machine, target.id), look),
    update(session) {
      latest = session;
      look();
    },
  };
}

/** Resolves with the sessions that met the condition: all of them, or with `any` the first. */
export async function waitFor(
  bus: Bus,
  targets: Session[],
  condition: Condition,
  { any = false, timeoutMs }: { any?: boolean; timeoutMs?: number },
): Promise<Arrived[]> {
  const waits = new Map<string, Waiter & Ending>();
  const pending = new Map(targets.map((target) => [target.id, target]));
  const arrivals = [...pending.values()].map(async (target) => {
    const session = await new Promise<Arrived>((arrive, fail) => {
      const ending = { arrive, fail };
      const waiter = waiterFor(bus, target, condition, ending);
      waits.set(target.id, { ...waiter, ...ending });
      waiter.update(target);
    });
    pending.delete(target.id);
    return session;
  });

  const view = watchView(bus, 'sessions', (id, session) => {
    const target = pending.get(id);
    if (session && target) pending.set(id, session);
    if (session) waits.get(id)?.update(session);
    else
      waits
        .get(id)
        ?.fail(
          new MusterError('not-found', `${target?.name} was dismissed. \`muster ls\` lists the others.`),
        );
  });

  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    if (timeoutMs === undefined) return;
    timer = setTimeout(() => {
      const late = [...pending.values()].map(({ name, state }) => `${name} (${state})`).join(', ');
      reject(
        new MusterError(
          'timeout',
          `Timed out waiting for ${late} to ${describe(condition)}. Pass a longer --timeout.`,
        ),
      );
    }, timeoutMs);
  });
  const first = (): Promise<Arrived[]> =>
    Promise.any(arrivals).then(
      (session) => [session],
      ({ errors }: AggregateError) => Promise.reject(errors[0]),
    );

  try {
    return await Promise.race([any ? first() : Promise.all(arrivals), deadline]);
  } finally {
    clearTimeout(timer);
    view.stop();
    for (const { stop } of waits.values()) stop?.();
  }
}
