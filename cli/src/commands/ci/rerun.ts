import { defineCommand } from '../../command.ts';
import { askGitHub } from '../../github/ask.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Run the failed jobs again',
  description: "Only GitHub Actions runs of the pull request's own repository can be run again from here.",
  examples: { 'muster ci rerun': 'In the workspace you are in', 'muster ci rerun login': 'In another' },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const again = await askGitHub(await connect(), 'github.rerun', { workspace: reference(args.workspace) });
    if (flags.json) printJson(again);
    else note(`Running again: ${again.checks.join(', ')}.`);
  },
});
