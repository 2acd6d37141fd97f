import { defineCommand } from '../../command.ts';
import { askGitHub } from '../../github/ask.ts';
import { logLines } from '../../github/wording.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Show the failing part of the log of each failed check',
  description:
    "Only GitHub Actions runs of the pull request's own repository have logs. Other checks get their address.",
  examples: { 'muster ci logs': 'In the workspace you are in', 'muster ci logs login | less': 'In another' },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const logs = await askGitHub(await connect(), 'github.logs', { workspace: reference(args.workspace) });
    if (flags.json) printJson(logs);
    else print(logLines(logs));
  },
});
