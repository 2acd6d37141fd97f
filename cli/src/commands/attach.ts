import { attachFromCommand } from '../attach/attach.ts';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { session } from '../options.ts';

export default defineCommand({
  summary: 'Show a session in this terminal, and type into it',
  description:
    'Press Ctrl-\\ (the setting attach.prefix) and then: d to detach, n for the next session that needs you,\np for the previous session, s to switch, t for a shell in the same folder, b for the board.',
  examples: {
    'muster attach claude-1': 'Work with an agent',
    'muster attach build --watch': 'Look on, with no way to type or resize',
  },
  args: { session },
  flags: { watch: Flags.boolean({ char: 'w', summary: 'Only look', default: false }) },
  async run({ args, flags: { watch } }, cli) {
    const bus = await cli.connect();
    const found = await bus.call(
      'sessions.find',
      { session: args.session, prefix: watch },
      { repeatable: true },
    );
    await attachFromCommand(cli, found, { watch });
  },
});
