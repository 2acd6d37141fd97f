import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Take prompts off the queue',
  description: 'One that has been sent is refused, with exit code 3.',
  examples: {
    'muster queue cancel b7k2m9xq4d': 'One prompt',
    'muster queue cancel --session api': 'All that are listed for a session',
  },
  args: { prompt: Args.string({ description: 'Ids from `muster queue list`', multiple: true }) },
  flags: { session: Flags.string({ summary: 'Every prompt of this session' }) },
  async run({ args, flags }, { connect }) {
    const ids = [...(args.prompt ?? [])];
    if (ids.length === 0 && flags.session === undefined)
      throw new MusterError('usage', 'Name a prompt or a --session. `muster queue list` shows them.');
    const bus = await connect();
    if (flags.session !== undefined) {
      const { id } = await bus.call('sessions.find', { session: flags.session }, { repeatable: true });
      const listed = await bus.call('sessions.queue', { session: id }, { repeatable: true });
      // The last goes first, or it could be typed when the one before it makes way.
      ids.push(...listed.map((prompt) => prompt.id).toReversed());
    }
    for (const prompt of ids) {
      const { id, name, reason } = await bus.call('sessions.cancel', { prompt }, { repeatable: true });
      note(`Cancelled prompt ${id} to ${name}${reason ? `; ${reason}` : ''}.`);
    }
  },
});
