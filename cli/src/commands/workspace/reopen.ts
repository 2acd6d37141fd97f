import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { reference, workspace, WRITE } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Bring an archived workspace back, with its worktree if that was cleaned',
  examples: { 'muster workspace reopen login': 'Go on with it' },
  args: { workspace },
  async run({ args }, { connect }) {
    const request = { workspace: reference(args.workspace), archived: false };
    const { name, path } = await (await connect()).call('workspaces.archive', request, WRITE);
    note(`${name} is open, in ${shortPath(path)}.`);
  },
});
