import { defineCommand } from '../../command.ts';
import { askGitHub } from '../../github/ask.ts';
import { recipient } from '../../github/options.ts';
import { handedOff } from '../../github/wording.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Give the failing part of each log to the workspace's agent",
  description:
    'The logs are marked as untrusted, and wait in the queue if the agent is busy.\nThe agent is told not to push: `muster pr create` pushes its fix.',
  examples: {
    'muster ci fix': 'In the workspace you are in',
    'muster ci fix login --session codex-1': 'Choose among its agents',
  },
  args: { workspace },
  flags: { session: recipient, json },
  async run({ args, flags }, { connect }) {
    const request = { workspace: reference(args.workspace), session: flags.session };
    const sent = await askGitHub(await connect(), 'github.fix', request);
    if (flags.json) printJson(sent);
    else note(handedOff(sent, 'failed check'));
  },
});
