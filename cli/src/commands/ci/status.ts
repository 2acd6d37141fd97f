import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { currentPull } from '../../github/ask.ts';
import { checkSign, checksSummary } from '../../github/wording.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';
import { workspace } from '../../workspaces/options.ts';

const ORDER = ['failed', 'pending', 'passed'];

export default defineCommand({
  summary: "Show the latest run of each check of a workspace's pull request",
  examples: {
    'muster ci status': 'In the workspace you are in',
    'muster ci status login --json | jq -r .ci': 'One word for a script: passed, failed, pending or none',
  },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const { pull, problem, checked } = await currentPull(await connect(), args.workspace);
    const { number, headOid, ci, checks } = pull;
    if (flags.json) return printJson({ number, headOid, ci, checks, problem, checked });
    const rows = checks
      .toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state))
      .map(({ state, name, url }) => [
        `${checkSign(state)} ${printable(name)}`,
        state === 'passed' ? '' : style.dim(printable(url ?? '')),
      ]);
    print([`#${number} at ${printable(headOid.slice(0, 7))}: ${checksSummary(pull)}`, ...table(rows)]);
  },
});
