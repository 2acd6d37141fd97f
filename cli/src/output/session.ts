/** How the CLI and the board word a session. */
import { homedir } from 'node:os';
import type { Session } from '@muster/protocol/sessions';
import type { State } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import type { Tone } from './style.ts';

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

export function stateLabel({ state, exitCode, quiet, lastState }: Session): string {
  if (state === 'paused' && lastState) return `paused, was ${lastState}`;
  if (state === 'exited' && exitCode) return `exited ${exitCode}`;
  return quiet ? `${state}, quiet` : state;
}

/** What it asks, or else what it is about. */
export function headline({ detail, topic }: Session): string {
  return printable(detail?.text ?? topic ?? '');
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** Such as `8s`, `5m` or `2d`. */
export function age(since: string, now = Date.now()): string {
  const seconds = Math.max(0, (now - Date.parse(since)) / 1000);
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

export function shortPath(path: string): string {
  const home = homedir();
  return printable(`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);
}
