import { defineCommand } from '../command.ts';
import { killSession } from '../kill-session.ts';
import { sessions } from '../options.ts';
import { note } from '../output/print.ts';

export default defineCommand({
  summary: "End a session's program and all that it started",
  description:
    'It is asked to end first, and forced after `sessions.kill-grace`. Its output stays until `muster dismiss`.',
  examples: { 'muster kill claude-1': 'End one session', 'muster kill api web': 'End two' },
  args: { session: sessions },
  async run({ args }, { connect }) {
    const bus = await connect();
    // A slip in one name ends none of them.
    const found = await Promise.all(args.session.map((session) => bus.call('sessions.find', { session })));
    for (const { name } of await Promise.all(found.map(({ id }) => killSession(bus, id))))
      note(`${name} has ended.`);
  },
});
