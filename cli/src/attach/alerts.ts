/** Tells an attached user that another agent needs them, without drawing on the program's screen. */
import type { Session } from '@muster/protocol/sessions';
import { byUrgency } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import { osc } from '@muster/screen/sequences';

/** The sessions that need the user, longest wait first. */
export function waiting(sessions: Iterable<Session>, except: readonly (string | undefined)[]): Session[] {
  return [...sessions].filter(({ id, needsYou }) => needsYou && !except.includes(id)).sort(byUrgency);
}

export function titleAlert([first, ...others]: readonly Session[]): string {
  if (!first) return '';
  return others.length === 0
    ? `! ${first.name} needs you`
    : `! ${first.name} and ${others.length} more need you`;
}

/**
 * A desktop notification in the form that this terminal knows. It names no command, which could hold a secret.
 * A terminal that cannot be told apart, as through tmux or SSH, also gets a bell.
 */
export function notification({ name, state }: Session, env: NodeJS.ProcessEnv): string {
  const body = printable(`${name} needs you (${state})`).replaceAll(';', ',');
  const terminal = `${env.TERM} ${env.TERM_PROGRAM}`;
  if (/kitty/.test(terminal)) return osc(99, `;Muster: ${body}`);
  if (/ghostty|WezTerm|foot|rxvt/.test(terminal)) return osc(777, `notify;Muster;${body}`);
  return osc(9, `Muster: ${body}`) + (/iTerm/.test(terminal) ? '' : '\x07');
}
