import { count } from '@muster/face/wording';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { canAsk, confirm } from '../../confirm.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { task } from '../../tasks/options.ts';
import { warningLines } from '../../tasks/wording.ts';
import { WRITE } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Bring a task's work into the checkout that it started from",
  description:
    'It changes the files, whole or not at all, and leaves staging and committing to you. No hook or filter runs.\nIt asks first about files that configure tools or run code.',
  examples: { 'muster task apply k3xq7bw2dm': 'After reading `muster task diff`' },
  args: { task },
  flags: { yes: Flags.boolean({ char: 'y', summary: 'Do not ask about sensitive files' }), json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const found = await bus.call('tasks.get', args, READ);
    const asks = !flags.yes && found.id === args.task && found.sensitiveFiles.length > 0 && canAsk();
    if (asks) {
      for (const line of warningLines(found)) note(line);
      if (!(await confirm('Apply them too?'))) throw new MusterError('refused', 'Nothing was applied.');
    }
    const applied = await bus.call('tasks.apply', { ...args, sensitive: flags.yes || asks }, WRITE);
    if (flags.json) return printJson(applied);
    note(
      `Changed ${count(applied.work?.size.files ?? 0, 'file')} in ${shortPath(applied.root)}. Nothing is staged or committed.`,
    );
  },
});
