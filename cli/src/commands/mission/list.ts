import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { outputWidth, table } from '../../output/table.ts';
import { sender } from '../../sender.ts';
import { insist } from '../../sending.ts';

export default defineCommand({
  summary: 'List the missions, with their open questions and results',
  examples: { 'muster mission list': 'Who is waiting for an answer' },
  flags: { json },
  async run({ flags }, { connect }) {
    const all = await insist(await connect(), 'workspaces.missions', { sender: sender() });
    if (flags.json) return printJson(all);
    if (all.length === 0) return note('No missions. `muster new --mission` starts one.');
    const rows = all.map(({ name, state, child, open: [question], result }) =>
      [name, state, child ?? '', question ? `asks: ${question.text}` : (result ?? '')].map(printable),
    );
    print(table([['MISSION', 'STATE', 'AGENT', ''], ...rows], outputWidth()));
  },
});
