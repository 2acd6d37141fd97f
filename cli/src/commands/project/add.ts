import { resolve } from 'node:path';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';

export default defineCommand({
  summary: 'Make a repository a project. `muster new` also does that by itself',
  examples: {
    'muster project add ~/code/api':
      'Have `muster clean` check its worktrees, and `muster new -p api` find it',
  },
  args: { folder: Args.string({ description: 'The default is the current one' }) },
  flags: { name: Flags.string({ summary: "The project's name" }), json },
  async run({ args, flags }, { connect }) {
    const request = { project: resolve(args.folder ?? '.'), name: flags.name };
    const added = await (await connect()).call('workspaces.configure', request, READ);
    if (flags.json) return printJson(added);
    note(`${shortPath(added.path)} is the project ${added.name}.`);
  },
});
