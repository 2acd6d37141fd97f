import type { Bus } from '@muster/bus/client';
import { count } from '@muster/face/wording';
import { READ } from '@muster/protocol/patience';
import { shortPath } from '../../output/session.ts';
import { detailLines } from '../../tasks/detail.ts';
import { WRITE } from '../../workspaces/options.ts';
import { patchLines } from '../../workspaces/wording.ts';
import { reading } from '../modes/reading.ts';
import { done, type Outcome } from './outcome.ts';

export type TaskErrand = { do: 'wake' } | { do: 'show' | 'apply' | 'cancel'; task: string };

/** The offer to apply is taken only once the end of the patch has been on the screen. */
async function show(bus: Bus, task: string): Promise<Outcome> {
  const [found, { steps }] = await Promise.all([
    bus.call('tasks.get', { task }, READ),
    bus.call('tasks.steps', { task }, READ),
  ]);
  const diff =
    found.work && found.work.state !== 'applied' ? await bus.call('tasks.diff', { task }, READ) : undefined;
  const lines = [...detailLines(found, steps), ...(diff ? ['', ...patchLines(diff.patch)] : [])];
  if (!diff || diff.truncated) return { open: reading(`Task ${task}`, lines) };
  const sensitive = found.work?.sensitive ? `, with ${count(found.work.sensitive, 'sensitive file')}` : '';
  const offer = {
    key: 'y',
    does: 'apply',
    doing: 'Applying',
    job: { kind: 'task', errand: { do: 'apply', task } },
  } as const;
  return {
    open: reading(`Task ${task}`, lines, `Apply it to ${shortPath(found.root)}${sensitive}?`, [offer]),
  };
}

export async function runTaskErrand(bus: Bus, errand: TaskErrand): Promise<Outcome> {
  // Its service sleeps while no task runs, and the view is empty until it wakes.
  if (errand.do === 'wake') return bus.call('tasks.list', { limit: 1 }, READ).then(() => ({}));
  const { task } = errand;
  if (errand.do === 'show') return show(bus, task);
  if (errand.do === 'cancel') {
    await bus.call('tasks.cancel', { task }, WRITE);
    return done('The task has stopped.');
  }
  const { root } = await bus.call('tasks.apply', { task, sensitive: true }, WRITE);
  return done(`The work is in ${shortPath(root)}, not yet committed.`);
}
