import { waiting } from '@muster/face/sections';
import { attachFromCommand } from '../attach/attach.ts';
import { defineCommand } from '../command.ts';
import { note } from '../output/print.ts';

export default defineCommand({
  summary: 'Attach to the agent that has waited longest for you',
  examples: { 'muster next': 'Deal with the oldest question or permission; Ctrl-\\ n goes on to the next' },
  async run(_, cli) {
    const bus = await cli.connect();
    const sessions = await bus.call('sessions.list', {}, { repeatable: true });
    const [first] = waiting(sessions, [process.env.MUSTER_SESSION]);
    if (first) await attachFromCommand(cli, first);
    else note('No session needs you. `muster ls` shows what they are doing.');
  },
});
