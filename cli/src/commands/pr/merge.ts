import { MERGE_METHODS } from '@muster/protocol/hosted';
import { defineCommand } from '../../command.ts';
import { askGitHub } from '../../github/ask.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Merge a workspace's pull request",
  description:
    "It refuses while a check has failed or is running, while a reviewer asks for changes, and when the pull request\nis not at the workspace's commit. The branch and the worktree stay until `muster clean`.",
  examples: {
    'muster pr merge': 'That of the workspace you are in',
    'muster pr merge login --method rebase --anyway': 'By rebasing, whatever the checks say',
  },
  args: { workspace },
  flags: {
    method: Flags.string({
      summary: 'How to merge, if not as the github.merge-method setting says',
      options: [...MERGE_METHODS],
    }),
    anyway: Flags.boolean({ summary: "Skip those refusals. The repository's own rules still hold" }),
    json,
  },
  async run({ args, flags }, { connect }) {
    const method = MERGE_METHODS.find((each) => each === flags.method);
    const request = { workspace: reference(args.workspace), method, anyway: flags.anyway };
    const pull = await askGitHub(await connect(), 'github.merge', request);
    if (flags.json) printJson(pull);
    else note(`Merged #${pull.number} into ${pull.base}. \`muster clean\` removes its worktree.`);
  },
});
