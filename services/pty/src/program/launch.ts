import { constants, openSync, statSync } from 'node:fs';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { ifPresent, which } from '@muster/system/files';
import type { Places } from '../places.ts';
import { pointSshAgent } from '../ssh-agent.ts';
import { runTool } from './children.ts';
import { Master } from './master.ts';
import { forkInTerminal } from './native.ts';
import { Reports } from './reports.ts';
import { SHELL, wrap } from './wrapper.ts';

/** A running program, and what a host holds it by. */
export interface Program {
  pid: number;
  wrapper: number;
  master: Master;
  reports: Reports;
}

/** Every process of a terminal inherits this, which is how a kill finds its orphans. */
export const MARK = 'MUSTER_TERMINAL';

/** Where `execvp` looks when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** Says what would keep the program from starting, where that can be known beforehand. */
export function checkLaunch({ command: [name = ''], cwd, env }: Input<'pty.spawn'>): void {
  if (!ifPresent(() => statSync(cwd))?.isDirectory()) {
    throw new MusterError('not-found', `There is no folder ${printable(cwd)}. Create it, or choose another.`);
  }
  if (which(name, env.PATH ?? DEFAULT_PATH, cwd)) return;
  const problem = name.includes('/')
    ? 'is not a program that you can run. Check its path and its permissions.'
    : 'is not on PATH. Install it, or give its full path.';
  throw new MusterError('not-found', `"${printable(name)}" ${problem}`);
}

export async function launch(
  { command, cwd, env, size }: Input<'pty.spawn'>,
  places: Places,
): Promise<Program> {
  const own: Record<string, string> = { TERM: 'xterm-256color', [MARK]: places.folder };
  if (env.SSH_AUTH_SOCK && pointSshAgent(places.sshAgent, env.SSH_AUTH_SOCK))
    own.SSH_AUTH_SOCK = places.sshAgent;

  await runTool('mkfifo', ['-m', '600', places.pipe]);
  const reports = new Reports(openSync(places.pipe, constants.O_RDONLY | constants.O_NONBLOCK));
  try {
    const invocation = wrap(command, { ...env, ...own }, places);
    const { fd, pid: wrapper } = forkInTerminal(SHELL, invocation, { cwd, size }, () => reports.close());
    const master = new Master(fd);
    const pid = await reports.next();
    if (pid === null) throw new Error(lastWords(master));
    return { pid, wrapper, master, reports };
  } catch (error) {
    reports.close();
    throw error;
  }
}

/** Why the wrapper never ran: node-pty's child says so on the terminal. */
function lastWords(master: Master): string {
  let words = '';
  master.read(
    (bytes) => (words += Buffer.from(bytes).toString()),
    () => undefined,
  );
  master.close();
  return printable(words.replace(/^\S+ failed\.: /, '')).trim();
}
