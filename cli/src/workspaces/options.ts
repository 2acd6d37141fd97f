/** What the commands about workspaces and projects share. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Bus } from '@muster/bus/client';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import type { WorkspaceDetail } from '@muster/protocol/workspaces';
import { Args, Flags } from '../oclif.ts';

/** For calls that write or delete a whole tree. */
export const WRITE = { timeoutMs: 20 * 60_000 };

const WHICH_WORKSPACE = "A workspace's name, id, branch or folder";

export const workspace = Args.string({
  description: `${WHICH_WORKSPACE}. The default is the one you are in`,
});
export const namedWorkspace = Args.string({ description: WHICH_WORKSPACE, required: true });
export const workspaceFlag = Flags.string({
  char: 'w',
  summary: `${WHICH_WORKSPACE}, if not the one you are in`,
});
export const project = Flags.string({
  char: 'p',
  summary: "A project's name or folder, if not the one you are in",
});
export const mode = Flags.string({ summary: "One of the agent's presets for permissions and sandboxing" });
export const detach = Flags.boolean({ char: 'd', summary: 'Do not attach; print the new id' });
export const base = Flags.string({ summary: 'The branch to compare with', helpValue: 'BRANCH' });

export const callerEnv = (): Record<string, string> => process.env as Record<string, string>;

/** A name as it is, a folder as its whole path, and nothing as the current folder. */
export function reference(typed: string | undefined): string {
  const isFolder =
    typed === undefined || /^\.{0,2}(\/|$)/.test(typed) || (typed.endsWith('/') && existsSync(typed));
  if (!isFolder) return typed;
  // An empty variable in a script must not stand for the current folder.
  if (typed === '') throw new MusterError('usage', 'The name is empty. Give one, or "." for this folder.');
  return resolve(typed ?? '.');
}

export function findWorkspace(bus: Bus, typed: string | undefined, fresh = false): Promise<WorkspaceDetail> {
  return bus.call('workspaces.find', { workspace: reference(typed), prefix: true, fresh }, READ);
}

/** Where to ask git, and with which base. A checkout need not be a workspace for that. */
export async function gitPlace(
  bus: Bus,
  typed: string | undefined,
  chosen?: string,
): Promise<{ path: string; base?: string | null; exact: boolean }> {
  const [path, exact] = [reference(typed), chosen !== undefined];
  if (!path.startsWith('/')) {
    const found = await findWorkspace(bus, typed);
    return { path: found.path, base: chosen ?? found.base, exact };
  }
  const [checkout, all] = await Promise.all([
    bus.call('git.locate', { path }, READ),
    bus.call('workspaces.list', {}, READ),
  ]);
  return { path, base: chosen ?? all.find((each) => each.path === checkout?.root)?.base, exact };
}
