import { printable } from '@muster/protocol/text';
import { openInBrowser } from '../../browser.ts';
import { defineCommand } from '../../command.ts';
import { currentPull } from '../../github/ask.ts';
import { note, print } from '../../output/print.ts';
import { workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Open a workspace's pull request in the browser, and print its address",
  examples: {
    'muster pr open': 'That of the workspace you are in',
    'muster pr open login': 'That of another',
  },
  args: { workspace },
  async run({ args }, { connect }) {
    const { pull } = await currentPull(await connect(), args.workspace);
    if (!openInBrowser(pull.url)) note('No browser was found. Set BROWSER, or open the address yourself.');
    print(printable(pull.url));
  },
});
