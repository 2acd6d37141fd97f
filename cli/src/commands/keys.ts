import { keyNamed } from '@muster/protocol/keys';
import { defineCommand } from '../command.ts';
import { Args } from '../oclif.ts';
import { occupant, session } from '../options.ts';

/** The most keys, with the pause that follows each. */
const KEYS_TIMEOUT_MS = 40_000;

export default defineCommand({
  summary: 'Press keys in a session, whatever its screen shows',
  description: [
    'A key is one character, or enter, tab, escape, backspace, space, up, down, left, right, home, end,',
    'insert, delete, pageup, pagedown or f1 to f12, after any of ctrl-, alt- and shift-.',
    'Nothing guards them: Enter approves an open dialog. `muster send` and `muster answer` are guarded.',
  ].join('\n'),
  examples: {
    'muster keys api escape': 'Interrupt a turn',
    'muster keys server ctrl-c': 'Stop a command',
    'muster keys api down down enter': 'Choose from a menu',
  },
  args: {
    session,
    key: Args.string({ description: 'Named keys, in order', required: true, multiple: true }),
  },
  flags: { occupant },
  async run({ args, flags }, { connect }) {
    args.key.forEach(keyNamed);
    const request = { session: args.session, keys: args.key, occupant: flags.occupant };
    await (await connect()).call('sessions.keys', request, { timeoutMs: KEYS_TIMEOUT_MS });
  },
});
