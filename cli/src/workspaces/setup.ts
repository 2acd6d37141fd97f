import type { Bus } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { MusterError } from '@muster/protocol/errors';
import type { Workspace } from '@muster/protocol/workspaces';

/** Waits until a new workspace is set up and its agent started, and gives it. */
export async function afterSetup(bus: Bus, { id, path }: Workspace): Promise<Workspace> {
  let settle: (workspace: Workspace | undefined) => void;
  const settled = new Promise<Workspace | undefined>((resolve) => (settle = resolve));
  // The view may still be behind, so it is only the cue to ask.
  const look = (): void =>
    void bus.call('workspaces.find', { workspace: id }, { repeatable: true }).then(
      (found) => found.settingUp ?? settle(found),
      () => settle(undefined),
    );
  const view = watchView(bus, 'workspaces', (changed) => changed === id && look());
  const workspace = await settled.finally(view.stop);
  if (workspace && !workspace.blocker) return workspace;
  throw new MusterError(
    'failed',
    `${workspace?.blocker ?? 'The workspace was lost track of.'} The worktree stays at ${path}.`,
  );
}
