import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';
import { findWorkspace, reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Show a checkout's branch and uncommitted changes, without taking git's lock",
  examples: {
    'muster workspace status': 'The checkout you are in',
    'muster workspace status login --json': 'Another',
  },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const given = reference(args.workspace);
    const path = given.startsWith('/') ? given : (await findWorkspace(bus, given)).path;
    const status = await bus.call('git.status', { path }, READ);
    if (flags.json) return printJson(status);
    const { branch, head, upstream, files, total } = status;
    const tracking = upstream
      ? `, ${upstream.ahead} ahead of and ${upstream.behind} behind ${upstream.name}`
      : '';
    const rows = files.map(({ kind, staged, from, path: file }) => [
      '',
      staged ? style.green(`${kind}, staged`) : style.yellow(kind),
      printable(from ? `${from} → ${file}` : file),
    ]);
    print(printable(`${branch ? `On ${branch}` : `Detached at ${head?.slice(0, 10)}`}${tracking}.`));
    print(total === 0 ? 'Nothing is uncommitted.' : table(rows));
    if (total > files.length) print(`  and ${total - files.length} more`);
  },
});
