/** Notices a review pass in an agent's prompt, and records its name once that turn is done. */
import { invokedCommand } from '@muster/agents/hooks/invocation';
import type { Stop } from '@muster/bus/client';
import { READ } from '@muster/protocol/patience';
import type { Session } from '@muster/protocol/sessions';
import { hookSubject } from '@muster/protocol/subjects';
import type { Scope } from '../registry.ts';

/** The states that end a turn before its work is done. */
const ABANDONED = new Set([undefined, 'interrupted', 'error', 'exited', 'paused']);

export function keepPasses(scope: Scope): Stop {
  const { bus, registry } = scope;
  /** For each session, the passes under way, with the commit that each started on. */
  const running = new Map<string, Map<string, Promise<string | null>>>();

  const headOf = (path: string): Promise<string | null> =>
    bus.call('git.status', { path }, READ).then(
      ({ head }) => head,
      (error: unknown) => (bus.report(error), null),
    );

  const record = async (workspace: string, pass: string, started: Promise<string | null>): Promise<void> => {
    const head = await started;
    const passes = registry.workspaces.get(workspace)?.passes;
    if (head) await registry.workspaces.change(workspace, { passes: { ...passes, [pass]: head } });
  };

  const stop = bus.subscribe(hookSubject(bus.machine, '*'), ({ subject, data }) => {
    const id = subject.slice(subject.lastIndexOf('.') + 1);
    const workspace = registry.workspaceOf(id);
    if (!workspace || workspace.kind === 'folder') return;
    const pass = invokedCommand(data);
    if (!pass || !scope.settings()['review.passes'].split(',').includes(pass)) return;
    running.set(id, (running.get(id) ?? new Map()).set(pass, headOf(workspace.path)));
  });

  const changed = (id: string, session: Session | undefined, workspace?: string): void => {
    if (session?.state === 'done' && workspace) {
      for (const [pass, head] of running.get(id) ?? [])
        record(workspace, pass, head).catch((error) => bus.report(error));
    }
    if (session?.state === 'done' || ABANDONED.has(session?.state)) running.delete(id);
  };
  registry.on('session', changed);
  return () => {
    registry.off('session', changed);
    stop();
  };
}
