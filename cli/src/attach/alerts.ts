/** Tells an attached user that another agent needs them, without drawing on the program's screen. */
import { headline, type TerminalNotice } from '@muster/protocol/alerts';
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { osc } from '@muster/screen/sequences';

export function titleAlert([first, ...others]: readonly Session[]): string {
  if (!first) return '';
  return others.length === 0
    ? `! ${first.name} needs you`
    : `! ${first.name} and ${others.length} more need you`;
}

/**
 * The notify service's message in the form that this terminal knows, without the sessions in `except`. A terminal
 * that cannot be told apart, as through tmux or SSH, also gets a bell.
 */
export function notification(
  { alerts, reminder }: TerminalNotice,
  except: readonly (string | undefined)[],
  env: NodeJS.ProcessEnv,
): string {
  // Over SSH, the desktop that shows it is not the one that the user sits at.
  const news = alerts.filter(
    ({ session, onDesktop }) => !except.includes(session ?? '') && (!onDesktop || env.SSH_CONNECTION),
  );
  if (news.length === 0) return '';
  const { title, body: text } = headline(news, reminder);
  const body = printable([title, text.replaceAll('\n', ' · ')].filter(Boolean).join(': ')).replaceAll(
    ';',
    ',',
  );
  const terminal = `${env.TERM} ${env.TERM_PROGRAM}`;
  if (/kitty/.test(terminal)) return osc(99, `;Muster: ${body}`);
  if (/ghostty|WezTerm|foot|rxvt/.test(terminal)) return osc(777, `notify;Muster;${body}`);
  return osc(9, `Muster: ${body}`) + (/iTerm/.test(terminal) ? '' : '\x07');
}
