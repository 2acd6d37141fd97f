import { printable, printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { currentPull } from '../../github/ask.ts';
import { checkSign, checksSummary, pullState } from '../../github/wording.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';
import { workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Show a workspace's pull request",
  examples: {
    'muster pr view': 'That of the workspace you are in',
    'muster pr view login --json | jq -r .pull.state': 'Whether it is open, merged or closed',
  },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const status = await currentPull(await connect(), args.workspace);
    if (flags.json) return printJson(status);
    const { pull, body } = status;
    const reviews = pull.reviews.map(({ author, verdict }) => `${author} (${verdict.replace('-', ' ')})`);
    const fields = Object.entries({
      State: pullState(pull),
      Into: printable(`${pull.base} of ${pull.repository}`),
      Checks: `${checkSign(pull.ci)} ${checksSummary(pull)}`,
      Reviews: printable(reviews.join(', ')),
      Page: printable(pull.url),
    });
    print([
      style.bold(`#${pull.number} ${printable(pull.title)}`),
      ...table(fields.filter(([, text]) => text).map(([label, text]) => [style.dim(label), text])),
      ...(body.trim() ? ['', printableLines(body.trim())] : []),
    ]);
  },
});
