/** How the CLI and the board word a session. */
import { homedir } from 'node:os';
import type { State } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import type { Tone } from './style.ts';

export { age, headline, stateLabel } from '@muster/face/wording';

/** Each state has a sign of its own, so none is shown by colour alone. All are one cell wide. */
export const LOOKS: Record<State, { sign: string; tone: Tone }> = {
  permission: { sign: '!', tone: 'magenta' },
  question: { sign: '?', tone: 'magenta' },
  error: { sign: '✗', tone: 'red' },
  working: { sign: '●', tone: 'cyan' },
  starting: { sign: '◌', tone: 'cyan' },
  done: { sign: '✓', tone: 'green' },
  interrupted: { sign: '↯', tone: 'yellow' },
  idle: { sign: '○', tone: 'dim' },
  paused: { sign: '‖', tone: 'dim' },
  exited: { sign: '■', tone: 'dim' },
};

export function shortPath(path: string): string {
  const home = homedir();
  return printable(`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);
}
