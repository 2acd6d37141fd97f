/** What a session gets from the workspace that holds its folder. */
import type { Context } from '@muster/bus/context';
import type { Output } from '@muster/protocol/catalog';
import { isMusterError } from '@muster/protocol/errors';

export type Surroundings = Output<'workspaces.enter'>;

const NONE: Surroundings = { env: {}, brief: null, twin: null };

/** A session starts without its workspace's help sooner than not at all. */
const PATIENCE = { timeoutMs: 5000, repeatable: true };
/** A whole tree may have to be checked out. */
const RESTORE = { timeoutMs: 15 * 60_000 };

/** The service sleeps only while it knows no project, and then a launch need not wake it. */
async function isAsleep({ bus }: Context): Promise<boolean> {
  const all = await bus.call('supervisor.list', {}, { ...PATIENCE, once: true });
  return all.some(({ name, state }) => name === 'workspaces' && state === 'asleep');
}

export async function surroundingsOf(context: Context, cwd: string): Promise<Surroundings> {
  const { bus, log } = context;
  try {
    return await bus.call('workspaces.enter', { cwd }, { ...PATIENCE, once: true }).catch(async (error) => {
      if (!isMusterError(error, 'unavailable')) throw error;
      return (await isAsleep(context)) ? NONE : bus.call('workspaces.enter', { cwd }, PATIENCE);
    });
  } catch (error) {
    log.warn("A session starts without its workspace's variables and brief", { cwd, error });
    return NONE;
  }
}

/** Brings back the worktree that held a folder, if it was cleaned. */
export async function restoreFolder({ bus }: Context, cwd: string): Promise<void> {
  await bus.call('workspaces.enter', { cwd, restore: true }, RESTORE);
}
