import { MusterError } from '@muster/protocol/errors';
import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { awaitNews, newsOf, stillActive } from '../../missions/calls.ts';
import { deadlineIn, mission, timeout } from '../../missions/options.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';

export default defineCommand({
  summary: 'Wait for a question or a result from the missions that you started',
  description: 'It exits 124 if there is no news yet, and 1 if none of them is active.',
  examples: {
    'muster mission wait': 'From any of them',
    'muster mission wait rate-limits --timeout 1h': 'From one',
  },
  args: { mission: Args.string({ description: mission.description }) },
  flags: { timeout, json },
  async run({ args, flags }, { connect }) {
    const deadline = deadlineIn(flags.timeout);
    const { news, active } = await awaitNews(await connect(), { ...args, sender: sender() }, { deadline });
    if (news.length > 0)
      return flags.json ? printJson(news) : print(news.flatMap(newsOf).map(printableLines));
    if (active.length > 0)
      throw new MusterError('timeout', `${stillActive(active)} Run this again to go on waiting.`);
    throw new MusterError(
      'not-found',
      'No mission of yours is active. `muster mission list` shows how they ended.',
    );
  },
});
