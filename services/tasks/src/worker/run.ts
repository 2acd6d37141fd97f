/** One task from start to end. It needs no service: the outcome waits in the report for the next one. */
import { mkdir } from 'node:fs/promises';
import { messageOf } from '@muster/protocol/errors';
import { countedTokens } from '@muster/protocol/task-states';
import type { Allowance, Launch, Report, Site, Verdict } from '../job.ts';
import type { Places } from '../places.ts';
import { createWorktree, hasWorktree } from '../repository/worktree.ts';
import { createHome, runAgent } from './agent.ts';
import { commitWork } from './commit.ts';
import { oneLine, Reporter } from './reporter.ts';
import { Sandbox } from './sandbox.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Job {
  id: string;
  site: Site;
  launch: Launch;
  places: Places;
  allowance: Allowance;
}

export async function runTask({ id, site, launch, places, allowance }: Job): Promise<void> {
  const control = new AbortController();
  const stop = (verdict: Verdict): void => control.abort(verdict);
  const reporter = new Reporter(places, stop);
  const { report } = reporter;
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => stop({ state: 'cancelled', error: `Its worker got ${signal}.` }));
  setTimeout(stop, launch.timeoutMs, {
    state: 'timeout',
    error: `It ran out of its ${launch.timeoutMs / 1000} s.`,
  });

  // The service knows of the other tasks and of new settings, so this is only for while there is none.
  const overrun = (what: string): void => {
    if (!reporter.heard) stop({ state: 'over-budget', error: `It used up the day's ${what}.` });
  };
  if (allowance.ms !== null) setTimeout(overrun, Math.min(allowance.ms, LONGEST_TIMER_MS), 'minutes');
  const counted = (): void => {
    if (allowance.tokens !== null && countedTokens(report.tokens) >= allowance.tokens) overrun('tokens');
  };

  reporter.step('note', 'Started');
  const sandbox = new Sandbox(site, places);
  sandbox.onBlocked((hosts) => reporter.blocked(hosts));
  const { origin } = site;
  let end: NonNullable<Report['end']>;
  try {
    await mkdir(places.tree, { recursive: true });
    await Promise.all([origin && createWorktree(origin, places), createHome(launch, places)]);
    end = await runAgent({ launch, places, sandbox, reporter, stopped: control.signal, counted });
  } catch (error) {
    end = { state: 'failed', error: oneLine(`It could not start: ${messageOf(error)}`), answer: null };
  }

  try {
    end.commit =
      origin && hasWorktree(places) && !launch.readOnly
        ? await commitWork(sandbox, { id, origin, places })
        : null;
  } catch (error) {
    end.state = 'failed';
    end.error = `Its work is in ${places.tree}, but could not be committed: ${oneLine(messageOf(error))}`;
  }
  report.end = end;
  await reporter.save();
}
