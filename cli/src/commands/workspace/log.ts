import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { age } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { base, gitPlace, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "List a branch's commits that its base lacks",
  examples: {
    'muster workspace log': 'What was committed here',
    'muster workspace log --all -n 5': 'The last five, whoever has them',
  },
  args: { workspace },
  flags: {
    limit: Flags.integer({ char: 'n', summary: 'At most this many', default: 100, min: 1 }),
    all: Flags.boolean({ char: 'a', summary: "Include the base's commits" }),
    base,
    json,
  },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const place = await gitPlace(bus, args.workspace, flags.base);
    const request = { ...place, count: flags.limit, all: flags.all };
    const commits = await bus.call('git.log', request, READ);
    if (flags.json) return printJson(commits);
    if (commits.length === 0) return note('No commits of its own yet.');
    const rows = commits.map(({ oid, time, subject }) => [
      style.yellow(oid.slice(0, 10)),
      style.dim(age(time)),
      printable(subject),
    ]);
    print(table(rows, outputWidth()));
  },
});
