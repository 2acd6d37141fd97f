/**
 * A forwarded SSH agent's socket ends with its connection, and a program's environment cannot be changed.
 * So programs get the path of a link, and an attach points the link at the socket of whoever attaches.
 */
import { realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { ifPresent } from '@muster/system/files';

/** False, with the link as it was, when `socket` leads nowhere. */
export function pointSshAgent(link: string, socket: string): boolean {
  // The caller may itself be in a session, and bring that session's link.
  const target = isAbsolute(socket) && ifPresent(() => realpathSync(socket));
  if (!target) return false;
  const draft = `${link}.draft`;
  rmSync(draft, { force: true });
  symlinkSync(target, draft);
  renameSync(draft, link);
  return true;
}
