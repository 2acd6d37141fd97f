import { readAddress } from '@muster/bus/address';
import { followEvents } from '@muster/bus/events';
import { MusterError } from '@muster/protocol/errors';
import { eventSubject } from '@muster/protocol/subjects';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json, moment } from '../options.ts';
import { print, printJson, toJson } from '../output/print.ts';

/** `*` and `>` stand for anything, and `session` also matches `session.state`. */
function matcher(pattern: string): RegExp {
  const pieces = pattern.split(/[*>]/).map((piece) => piece.replace(/\W/g, '\\$&'));
  return new RegExp(`^${pieces.join('.*')}(\\.|$)`, 'i');
}

export default defineCommand({
  summary: 'Print events as JSON lines, as they happen',
  description: 'docs/subjects.md lists the events. They are kept for a week.',
  examples: {
    'muster events session.state': 'Follow every change of state',
    "muster events 'session.*' --since 1h --no-follow": 'What happened in the last hour',
    'muster events --observer': 'How any NATS client can subscribe',
  },
  args: {
    pattern: Args.string({ description: 'Event types to print; * stands for anything', default: '*' }),
  },
  flags: {
    since: moment({ summary: 'Start this long ago, or at this time' }),
    'no-follow': Flags.boolean({ summary: 'Stop after the events so far' }),
    observer: Flags.boolean({ summary: 'Print the address and credentials of the read-only role instead' }),
    json,
  },
  async run({ args, flags }, { home, connect }) {
    // Counted from the start of this process, so nothing that happens while it connects is missed.
    const since = new Date(flags.since ?? (flags['no-follow'] ? 0 : performance.timeOrigin));
    const bus = await connect();
    if (flags.observer) {
      const address = readAddress(home);
      if (!address) throw new MusterError('unavailable', 'The bus is restarting. Try again.');
      const [url, subject] = [`nats://127.0.0.1:${address.port}`, eventSubject(address.machine, '>')];
      return printJson({ url, user: 'observer', password: address.passwords.observer, subject });
    }
    const wanted = matcher(args.pattern);
    await new Promise<void>((resolve) => {
      followEvents(bus, { since, caughtUp: flags['no-follow'] ? resolve : undefined }, (event) => {
        if (wanted.test(event.type)) print(toJson(event));
      });
    });
  },
});
