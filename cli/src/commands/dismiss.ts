import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { note } from '../output/print.ts';

export default defineCommand({
  summary: 'Take ended sessions off the list, and delete their output',
  description: 'A session that still runs is refused. The files in its folder are never touched.',
  examples: {
    'muster dismiss claude-1': 'Forget one session',
    'muster dismiss --all': 'Forget all that have exited',
  },
  args: { session: Args.string({ description: "Sessions' names or ids", multiple: true }) },
  flags: { all: Flags.boolean({ summary: 'Every session that has exited' }) },
  async run({ args: { session: named = [] }, flags }, { connect }) {
    if (Boolean(flags.all) === named.length > 0) {
      throw new MusterError(
        'usage',
        'Name the sessions to dismiss, or pass --all. See `muster dismiss --help`.',
      );
    }
    const bus = await connect();
    const chosen = flags.all
      ? (await bus.call('sessions.list', {})).filter(({ state }) => state === 'exited')
      : await Promise.all(named.map((session) => bus.call('sessions.find', { session })));
    for (const { id } of chosen)
      note(`Dismissed ${(await bus.call('sessions.dismiss', { session: id })).name}.`);
  },
});
