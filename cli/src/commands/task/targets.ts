import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { callerEnv, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'List the installed agents that can take a task, with their models, and your aliases',
  examples: {
    'muster task targets': 'Who can be asked',
    'muster task targets --json': 'With why the others cannot',
  },
  flags: { json },
  async run({ flags }, { connect }) {
    const request = { env: callerEnv(), cwd: reference(undefined), models: true };
    const found = await (await connect()).call('tasks.targets', request, READ);
    if (flags.json) return printJson(found);
    const rows = found.targets.flatMap(({ id, label, verified, billedByCall, refusal, models, args }) => [
      [
        style.bold(id),
        [printable(label), !verified && 'unverified', billedByCall && 'billed by the call']
          .filter(Boolean)
          .join(', '),
      ],
      ...Object.entries({ models: models.join(', '), arguments: args.join(', '), refused: refusal }).flatMap(
        ([name, text]) => (text ? [['', `${style.dim(`${name}:`)} ${printable(text)}`]] : []),
      ),
    ]);
    const aliases = found.aliases.map(({ name, target, model }) => [
      style.bold(name),
      printable(`stands for ${target} ${model ?? ''}`),
    ]);
    print(table([...rows, ...aliases], outputWidth()));
    if (rows.length === 0)
      note('No agent that can take a task is installed. `muster agents` says how to get one.');
    if (found.noSandbox) note(found.noSandbox);
  },
});
