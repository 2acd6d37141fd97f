/** What a command needs to know of pull requests at its start, so with no schemas. */
import type { Workspace } from './workspaces.ts';

/** A URL or `host:path`, as opposed to a folder on this machine. */
const ON_A_HOST = /^(?!file:)[^/]+:/i;

/** Whether a workspace could have a pull request. Only the github service knows if the host is a GitHub. */
export function isHosted({ archived, remote }: Pick<Workspace, 'archived' | 'remote'>): boolean {
  return !archived && ON_A_HOST.test(remote?.url ?? '');
}

export const MERGE_METHODS = ['squash', 'merge', 'rebase'] as const;
