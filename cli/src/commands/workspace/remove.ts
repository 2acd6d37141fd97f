import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { namedWorkspace, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Forget a workspace and its notes. Its folder and its branch stay',
  examples: { 'muster workspace remove login': 'Forget it; `muster clean` is what removes a worktree' },
  args: { workspace: namedWorkspace },
  async run({ args }, { connect }) {
    const request = { workspace: reference(args.workspace) };
    const { name, path, cleaned } = await (await connect()).call('workspaces.remove', request);
    note(`Forgot ${name}.${cleaned ? '' : ` ${shortPath(path)} is untouched.`}`);
  },
});
