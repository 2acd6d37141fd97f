/** What the user can do to sessions, from wherever they ask. */
import { type Item, needsYou, nextWaiting } from '@muster/face/sections';
import type { Program, Session } from '@muster/protocol/sessions';
import { until } from '@muster/system/until';
import { bus } from '../client/bus.ts';
import { ask, confirm } from '../ui/dialog.tsx';
import { toast } from '../ui/toasts.tsx';
import { placeAt, routeTo, useRoster } from './roster.ts';
import { go, useRoute } from './route.ts';

/** For a login shell's variables, and an agent that is slow to start or to end. */
export const PATIENT = { timeoutMs: 90_000 };

const LISTED_MS = 2000;

export async function launch(program: Program, cwd: string | undefined): Promise<void> {
  const isInWorkspace = placeAt(useRoute.getState())?.workspace !== undefined;
  const { id } = await bus.call('sessions.launch', { program, cwd }, PATIENT);
  // Its workspace hears of it a moment later, and until then it would show as a place of its own.
  const isListed = (item: Item): boolean =>
    item.id === id && (!isInWorkspace || item.workspace !== undefined);
  await until(() => useRoster.getState().items.some(isListed), LISTED_MS);
  go('s', id);
}

export const openShell = (cwd: string | undefined): Promise<void> => launch({ kind: 'shell' }, cwd);

export function goToNextWaiting(): void {
  const { name, argument } = useRoute.getState();
  const queue = useRoster.getState().items.filter(needsYou);
  const here = queue.find((item) => routeTo(item).join() === [name, argument].join());
  const next = nextWaiting(queue, here?.id);
  if (next) go(...routeTo(next));
  else toast(here ? 'Nothing else needs you.' : 'Nothing needs you.');
}

export async function rename({ id, name: value }: Session): Promise<void> {
  const name = await ask({ title: 'Rename the session', action: 'Rename', value });
  if (name) await bus.call('sessions.rename', { session: id, name: name.trim() });
}

export async function kill({ id, name }: Session): Promise<void> {
  const text = 'This ends its program and all that it started. Its output stays.';
  if (await confirm({ title: `End ${name}?`, text, action: 'End it' }))
    await bus.call('sessions.kill', { session: id }, PATIENT);
}

export async function dismiss({ id, name }: Session): Promise<void> {
  const text = 'It leaves the list, and its output is deleted.';
  if (await confirm({ title: `Dismiss ${name}?`, text, action: 'Dismiss' }))
    await bus.call('sessions.dismiss', { session: id });
}

export async function resume({ id }: Session): Promise<void> {
  await bus.call('sessions.resume', { session: id, picker: true }, PATIENT);
}
