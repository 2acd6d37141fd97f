/** How much of each subscription is used. It comes from the user's own sessions and login, never from a task. */
import type { Context } from '@muster/bus/context';
import type { Usage, UsageWindow } from '@muster/protocol/usage';

const PATIENT = { repeatable: true };
const MOST_SESSIONS = 100_000;

export interface SessionUse {
  agent: string;
  cwd: string;
  /** When it was last active. */
  time: string;
  usage: Usage;
}

/** The sessions of agents, present and past, that were active after a moment. */
export async function sessionsSince({ bus }: Context, since: number): Promise<SessionUse[]> {
  const [present, past] = await Promise.all([
    bus.call('sessions.list', {}, PATIENT),
    bus.call('sessions.history', { since: new Date(since).toISOString(), limit: MOST_SESSIONS }, PATIENT),
  ]);
  const now = new Date().toISOString();
  const ended = new Set(past.sessions.map(({ id }) => id));
  return [
    ...present.flatMap((each) =>
      ended.has(each.id) ? [] : { ...each, time: each.state === 'working' ? now : each.since },
    ),
    ...past.sessions.map((each) => ({ ...each, time: each.ended })),
  ].flatMap(({ agent, cwd, time, usage }) =>
    agent && usage && Date.parse(time) >= since ? { agent, cwd, time, usage } : [],
  );
}

/** Use only grows until a window resets, so the highest reading that has not run out is the latest. */
export function currentWindows(
  readings: { time: string; windows: UsageWindow[] }[],
  now: number,
): UsageWindow[] {
  const open = readings.flatMap(({ time, windows }) =>
    windows.filter(
      ({ minutes, resetsAt }) =>
        (resetsAt ? Date.parse(resetsAt) : Date.parse(time) + minutes * 60_000) > now,
    ),
  );
  const rising = open.sort((a, b) => a.usedPercent - b.usedPercent);
  return [...new Map(rising.map((window) => [window.minutes, window])).values()].sort(
    (a, b) => a.minutes - b.minutes,
  );
}
