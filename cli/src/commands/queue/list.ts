import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { age } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';

const HEADINGS = ['ID', 'SESSION', 'STATE', 'AGE', 'WHY', 'PROMPT'];

export default defineCommand({
  summary: 'List the prompts that wait, and those that expired or failed',
  description: 'They are in the order of delivery. A prompt expires after `send.expiry`.',
  examples: {
    'muster queue list': 'Of every session',
    'muster queue list api --json': 'With their whole text',
  },
  args: { session: Args.string({ description: "A session's name or id" }) },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const prompts = await (await connect()).call('sessions.queue', args, { repeatable: true });
    if (flags.json) return printJson(prompts);
    if (prompts.length === 0) return note('No prompts wait.');
    const rows = prompts.map(({ id, name, state, created, reason, preview }) =>
      [id, name, state, age(created), reason ?? '', preview].map((cell) => printable(cell)),
    );
    print(table([HEADINGS.map((heading) => style.dim(heading)), ...rows], outputWidth()));
  },
});
