/** What this service tells the github service, which sleeps until a workspace could have a pull request. */
import type { Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { isHosted } from '@muster/protocol/hosted';
import { measure } from './measure.ts';
import type { Scope } from './registry.ts';

/** Once awake, it follows the workspaces by itself. */
export function wakeGithubWhenHosted({ bus }: Scope): Stop {
  const { stop } = watchView(bus, 'workspaces', (_, workspace) => {
    if (!workspace || !isHosted(workspace)) return;
    stop();
    bus.call('github.refresh', {}, { repeatable: true }).catch((error: unknown) => bus.report(error));
  });
  return stop;
}

/** Reads git for a new workspace and, if that shows a hosted remote, passes on its maker's token. */
export function measureNew(scope: Scope, id: string, env: Record<string, string> | undefined): void {
  const { bus, registry } = scope;
  const offer = async (): Promise<unknown> =>
    isHosted(registry.describe({ id })) && bus.call('github.refresh', { env }, { repeatable: true });
  measure(scope, id)
    .then(offer)
    .catch((error: unknown) => bus.report(error));
}
