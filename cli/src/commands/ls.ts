import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';

export default defineCommand({
  summary: 'List the sessions, those that need you first',
  examples: {
    'muster ls': 'See who needs you',
    "muster ls --json | jq -r '.[] | select(.needsYou) | .name'": 'The same, for a script',
  },
  flags: { json },
  async run({ flags }, { connect }) {
    const sessions = await (await connect()).call('sessions.list', {}, { repeatable: true });
    if (flags.json) return printJson(sessions);
    if (sessions.length === 0)
      return note('No sessions. Start one with `muster run claude`, or `muster run` for a shell.');
    print((await import('../output/roster.ts')).rosterTable(sessions));
  },
});
