/** The words of alerts. It has no schemas, so that a command or a viewer can load it at its start. */

/** Most urgent first. `command` is a long shell command that ended; `message` is a script's or a program's own. */
export const ALERT_KINDS = [
  'needs-you',
  'error',
  'ci',
  'review',
  'done',
  'command',
  'merge',
  'message',
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** Each has a setting, `notify.<channel>`, for the kinds that it takes. */
export const CHANNELS = ['desktop', 'terminal', 'webhook', 'telegram'] as const;
export type ChannelName = (typeof CHANNELS)[number];

/** The titles that a folded message lists. */
const MAX_LISTED = 5;
const MAX_LISTED_TEXT = 150;

/** Someone is held up until the user acts. */
export const isWait = ({ kind }: { kind: AlertKind }): boolean => kind === 'needs-you' || kind === 'error';

interface Worded {
  kind: AlertKind;
  title: string;
  body: string;
}

/** One message for the attached terminals. `onDesktop` says that this machine's desktop shows the alert too. */
export interface TerminalNotice {
  reminder: boolean;
  alerts: (Worded & { session: string | null; onDesktop: boolean })[];
}

/** A message's title says only where it came from. */
function listed({ kind, title, body }: Worded): string {
  if (kind !== 'message' || !body) return title;
  const text = [...body.replace(/\s+/g, ' ')];
  return `${title}: ${text.slice(0, MAX_LISTED_TEXT).join('')}${text.length > MAX_LISTED_TEXT ? '…' : ''}`;
}

/** One title and text for one alert or a burst of them. */
export function headline(alerts: readonly Worded[], reminder = false): { title: string; body: string } {
  const [first] = alerts;
  const lead = reminder ? 'Still waiting: ' : '';
  if (first && alerts.length === 1) return { title: lead + first.title, body: first.body };
  const waits = alerts.filter(isWait).length;
  const done = alerts.filter(({ kind }) => kind === 'done').length;
  const others = alerts.length - waits - done;
  const counts = [
    waits && `${waits} ${waits === 1 ? 'needs' : 'need'} you`,
    done && `${done} done`,
    others && `${others} ${others < alerts.length ? 'more' : 'alerts'}`,
  ];
  const lines = alerts.slice(0, MAX_LISTED).map(listed);
  if (alerts.length > MAX_LISTED) lines.push(`and ${alerts.length - MAX_LISTED} more`);
  return { title: lead + counts.filter(Boolean).join(', '), body: lines.join('\n') };
}
