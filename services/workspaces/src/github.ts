/** What this service tells the github service, which sleeps until a workspace could have a pull request. */
import type { Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { isHosted } from '@muster/protocol/hosted';
import type { Scope } from './registry.ts';

/** A caller's variables may hold the token. */
export function wakeGithub({ bus }: Scope, env?: Record<string, string>): void {
  bus.call('github.refresh', { env }, { repeatable: true }).catch((error: unknown) => bus.report(error));
}

/** Once awake, it follows the workspaces by itself. */
export function wakeGithubWhenHosted(scope: Scope): Stop {
  const { stop } = watchView(scope.bus, 'workspaces', (_, workspace) => {
    if (!workspace || !isHosted(workspace)) return;
    stop();
    wakeGithub(scope);
  });
  return stop;
}
