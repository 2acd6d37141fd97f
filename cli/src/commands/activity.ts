import { isWait } from '@muster/protocol/alerts';
import type { Alert } from '@muster/protocol/notify';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { age } from '../output/session.ts';
import { style } from '../output/style.ts';
import { outputWidth, table } from '../output/table.ts';

function row(alert: Alert): string[] {
  const { read, time, title, body, ended } = alert;
  const paint = !ended && isWait(alert) ? style.magenta : read ? style.dim : style.bold;
  const text = [paint(printable(title)), style.dim(printable(body))].filter(Boolean).join('  ');
  return [read ? ' ' : style.cyan('*'), age(time), text];
}

export default defineCommand({
  summary: 'Show the feed of alerts, newest first',
  description: 'An unread one is marked with *. It is read once you look at its session, or its cause ends.',
  examples: {
    'muster activity': 'What happened while you were away',
    'muster activity --unread --mark-read': 'Only what is new, once',
  },
  flags: {
    unread: Flags.boolean({ summary: 'Leave out those that are read', default: false }),
    'mark-read': Flags.boolean({ summary: 'Mark those that are shown as read', default: false }),
    limit: Flags.integer({ summary: 'Show at most this many', helpValue: 'N', min: 1 }),
    json,
  },
  async run({ flags: { unread, limit, ...flags } }, { connect }) {
    const bus = await connect();
    const alerts = await bus.call('notify.activity', { unread, limit }, { repeatable: true });
    if (flags.json) printJson(alerts);
    else if (alerts.length === 0) note(unread ? 'Nothing is unread.' : 'Nothing has happened yet.');
    else print(table(alerts.map(row), outputWidth()));
    if (flags['mark-read'])
      await bus.call('notify.read', { alerts: alerts.map(({ id }) => id) }, { repeatable: true });
  },
});
