import { MusterError } from '@muster/protocol/errors';
import type { Awake } from '@muster/protocol/notify';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args } from '../oclif.ts';
import { duration, json } from '../options.ts';
import { clockTime } from '../output/clock.ts';
import { print, printJson } from '../output/print.ts';

function describe({ active, source, until, working, problem }: Awake): string {
  if (!active) return problem ?? 'Not held: the system may sleep.';
  const agents =
    working.length > 0 && `while ${working.join(', ')} ${working.length === 1 ? 'works' : 'work'}`;
  if (source !== 'manual') return `Held ${agents || 'for a minute after the last agent stopped'}.`;
  return `Held by you until ${until ? clockTime(until) : '`muster awake off`'}${agents ? `, and ${agents}` : ''}.`;
}

export default defineCommand({
  summary: 'Keep the system from sleeping, or say why it is kept',
  description:
    'Muster holds it by itself while an agent works. `off` releases only your own hold. `status` exits with 1 when nothing holds it.',
  examples: {
    'muster awake on --for 2h': 'For a long build',
    'muster awake off': 'Release your hold',
    'muster awake status': 'Whether it is held, and why',
  },
  args: {
    action: Args.string({
      description: 'on, off or status',
      options: ['on', 'off', 'status'],
      default: 'status',
    }),
  },
  flags: { for: duration({ summary: 'With `on`, let go after this long', helpValue: '2h' }), json },
  async run({ args: { action }, flags }, { connect }) {
    if (flags.for !== undefined && (action !== 'on' || flags.for === 0))
      throw new MusterError(
        'usage',
        '--for takes a time above 0 and goes with `on`, as in `muster awake on --for 2h`.',
      );
    const bus = await connect();
    const hold = action === 'status' ? undefined : action === 'on';
    const awake = await bus.call(
      'notify.awake',
      { hold, forMs: flags.for },
      { repeatable: true, timeoutMs: 15_000 },
    );
    if (hold && awake.problem) {
      await bus.call('notify.awake', { hold: false }, { repeatable: true });
      throw new MusterError('failed', `${awake.problem} Use the system's own power settings.`);
    }
    if (flags.json) printJson(awake);
    else print(printable(describe(awake)));
    return action === 'status' && !awake.active ? 1 : 0;
  },
});
