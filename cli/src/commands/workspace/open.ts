import { resolve } from 'node:path';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';

export default defineCommand({
  summary: 'Make a workspace of a folder or a worktree that exists',
  examples: {
    'muster workspace open': 'This checkout',
    'muster workspace open ../app.search': 'A worktree made by hand',
  },
  args: { folder: Args.string({ description: 'The default is the current one' }) },
  flags: { name: Flags.string({ summary: "The workspace's name" }), json },
  async run({ args, flags }, { connect }) {
    const request = { path: resolve(args.folder ?? '.'), name: flags.name };
    const opened = await (await connect()).call('workspaces.open', request, READ);
    if (flags.json) return printJson(opened);
    note(`${opened.name} is open, in ${shortPath(opened.path)}.`);
  },
});
