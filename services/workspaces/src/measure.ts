/** Keeps git's part of each workspace up to date. Git is asked only when something has happened. */
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Stop } from '@muster/bus/client';
import { followEvents } from '@muster/bus/events';
import { READ } from '@muster/protocol/patience';
import type { Session } from '@muster/protocol/sessions';
import type { Scope } from './registry.ts';

/** For calls to git that write a whole tree. */
export const WRITE = { timeoutMs: 15 * 60_000 };

export async function measure({ bus, registry }: Scope, id: string): Promise<void> {
  const record = registry.workspaces.get(id);
  if (!record || record.kind === 'folder' || record.cleaned || !existsSync(record.path)) return;
  const git = await bus.call('git.summary', { path: record.path, base: registry.baseOf(record) }, READ);
  const latest = registry.workspaces.get(id);
  if (!latest?.cleaned && !isDeepStrictEqual(git, latest?.git)) await registry.workspaces.change(id, { git });
}

function measureSoon(scope: Scope, id: string | undefined): void {
  if (id && !scope.registry.workspaces.get(id)?.archived)
    measure(scope, id).catch((error) => scope.bus.report(error));
}

export function keepMeasuring(scope: Scope): Stop {
  const { bus, registry } = scope;
  // A checkout that is no longer watched is watched again from the next time that a session in it stirs.
  const stirred = (_id: string, _session: Session | undefined, workspace?: string): void =>
    measureSoon(scope, workspace);
  registry.on('session', stirred);
  const stop = followEvents(bus, { since: new Date() }, (event) => {
    if (event.type === 'git.changed') measureSoon(scope, registry.at(event.root)?.id);
  });
  return () => {
    registry.off('session', stirred);
    stop();
  };
}
