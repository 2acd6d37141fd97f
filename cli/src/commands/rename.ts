import { defineCommand } from '../command.ts';
import { Args } from '../oclif.ts';
import { json, session } from '../options.ts';
import { note, printJson } from '../output/print.ts';

export default defineCommand({
  summary: 'Give a session a new name',
  examples: { 'muster rename claude-1 login-fix': 'Name it after its work' },
  args: { session, name: Args.string({ description: 'Its new name', required: true }) },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const renamed = await (await connect()).call('sessions.rename', args);
    return flags.json ? printJson(renamed) : note(`${args.session} is now ${renamed.name}.`);
  },
});
