import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { indented } from '../../missions/calls.ts';
import { mission } from '../../missions/options.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';
import { insist } from '../../sending.ts';

const VERBS = { ask: 'asks', reply: 'answers', tell: 'tells', complete: 'completes' };

export default defineCommand({
  summary: "Print a mission's messages",
  examples: { 'muster mission show rate-limits': 'All that was asked, answered and told' },
  args: { mission },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const found = await insist(await connect(), 'workspaces.mission', { ...args, sender: sender() });
    if (flags.json) return printJson(found);
    const lines = found.messages.map(
      ({ number, from, kind, answers, text }) =>
        `${number}. ${from} ${VERBS[kind]}${answers ? ` ${answers}` : ''}: ${text}`,
    );
    print([`${found.name} is ${found.state}.`, ...lines].map((line) => indented(printableLines(line))));
  },
});
