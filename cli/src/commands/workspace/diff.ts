import { READ } from '@muster/protocol/patience';
import { revealed } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { base, gitPlace, workspace } from '../../workspaces/options.ts';
import { diffSize, patchLines } from '../../workspaces/wording.ts';

export default defineCommand({
  summary: 'Show all that a branch changes, uncommitted and untracked files included',
  examples: {
    'muster workspace diff --stat': 'Which files, and how much',
    'muster workspace diff login --uncommitted': 'Only what is not committed',
  },
  args: { workspace },
  flags: {
    stat: Flags.boolean({ summary: 'Only list the files' }),
    uncommitted: Flags.boolean({
      summary: 'Start from the last commit instead of the base',
      exclusive: ['base'],
    }),
    base,
    json,
  },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const place = await gitPlace(bus, args.workspace, flags.base);
    const request = {
      ...place,

      uncommitted: flags.uncommitted,
      patch: !flags.stat,
    };
    const diff = await bus.call('git.diff', request, READ);
    if (flags.json) return printJson(diff);
    if (diff.files.length === 0) return note('No changes.');
    const rows = diff.files.map((file) => [
      file.kind,
      revealed(file.path),
      file.binary ? 'binary' : diffSize({ ...file, files: 1 }),
    ]);
    print(diff.patch === null ? table(rows) : patchLines(diff.patch));
    if (diff.truncated) note('The patch was cut at 8 MB. --stat lists every file.');
  },
});
