import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { isShellCommand } from './text.ts';
import type { Habits } from './watch.ts';

type Occupied = Pick<Session, 'name' | 'occupant'>;

export function assertOccupant({ name, occupant }: Occupied, expected: string | undefined): void {
  if (expected !== undefined && expected !== occupant)
    throw new MusterError(
      'refused',
      `${name} has another occupant now, so nothing was typed. \`muster ls --json\` gives the new one.`,
    );
}

export function assertRunning({ name, state }: Session): void {
  if (hasEnded(state))
    throw new MusterError('refused', `${name} is not running, so nothing was typed. See \`muster resume\`.`);
}

export function assertNoCommand(text: string): void {
  if (isShellCommand(text))
    throw new MusterError(
      'refused',
      'An agent runs a prompt that starts with "!" as a shell command. Reword it, or use `muster send --to-shell`.',
    );
}

/** Refuses a prompt that could be run as a command or could approve something, unless the sender allows that. */
export function assertSafe(
  { name, agent }: Session,
  { guarded }: Habits,
  { text, toShell, unguarded }: { text: string; toShell: boolean; unguarded: boolean },
): void {
  if (agent === null && !toShell)
    throw new MusterError(
      'refused',
      `No agent runs in ${name}, and a shell would run the text. To have it run, use \`muster send --to-shell\`.`,
    );
  if (!toShell) assertNoCommand(text);
  if (agent !== null && !guarded && !unguarded)
    throw new MusterError(
      'refused',
      `Muster cannot see ${agent}'s dialogs, so Enter might approve one. Give it \`status.prompt\` and a dialog's rule in agents.toml, or use \`muster send --unguarded\`.`,
    );
}
