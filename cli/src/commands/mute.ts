import { CHANNELS } from '@muster/protocol/alerts';
import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { duration, json } from '../options.ts';
import { clockTime } from '../output/clock.ts';
import { print, printJson } from '../output/print.ts';

const HOUR_MS = 3_600_000;

export default defineCommand({
  summary: 'Silence alerts for a while',
  description: 'The feed still gets them, and an agent that still needs you is told of afterwards.',
  examples: {
    'muster mute': 'Every channel, for an hour',
    'muster mute desktop --for 30m': 'While you share your screen',
    'muster mute --off': 'Hear of them again',
  },
  args: { channel: Args.string({ description: `One of ${CHANNELS.join(', ')}`, options: [...CHANNELS] }) },
  flags: {
    for: duration({ summary: 'How long; by default an hour', helpValue: '1h' }),
    off: Flags.boolean({ summary: 'End it now', default: false }),
    json,
  },
  async run({ args, flags }, { connect }) {
    if (flags.off && flags.for !== undefined)
      throw new MusterError('usage', 'Give --for or --off, not both.');
    const channel = CHANNELS.find((name) => name === args.channel);
    const until = flags.off ? null : new Date(Date.now() + (flags.for ?? HOUR_MS)).toISOString();
    const channels = await (await connect()).call('notify.mute', { channel, until }, { repeatable: true });
    if (flags.json) printJson(channels);
    else print(until ? `Muted until ${clockTime(until)}.` : 'No longer muted.');
  },
});
