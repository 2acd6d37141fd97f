import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { askGitHub } from '../../github/ask.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Push a workspace's branch and open a pull request for it",
  description:
    'The title and the body come from the commits, unless you give them. If one is open already, this only pushes.\nIt never forces a push.',
  examples: {
    'muster pr create': 'For the workspace you are in',
    'muster pr create login --draft --title "Wait for the session cookie"':
      'A draft, with a title of your own',
  },
  args: { workspace },
  flags: {
    title: Flags.string({ summary: "The title, if not the first commit's subject" }),
    body: Flags.string({ summary: 'The description' }),
    base: Flags.string({
      summary: "The branch to merge into, if not the workspace's base",
      helpValue: 'BRANCH',
    }),
    draft: Flags.boolean({ summary: 'Open it as a draft' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    const { title, body, base, draft } = flags;
    const request = { workspace: reference(args.workspace), title, body, base, draft };
    const made = await askGitHub(await connect(), 'github.create', request);
    made.warnings.forEach((warning) => note(warning));
    if (flags.json) return printJson(made);
    note(made.existed ? `Pushed to #${made.number}, which was open already.` : `Opened #${made.number}.`);
    print(printable(made.url));
  },
});
