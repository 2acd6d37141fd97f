import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { age } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';

export default defineCommand({
  summary: 'List the browsers that have been let in',
  examples: { 'muster web devices': 'Each one, and when it last connected' },
  flags: { json },
  async run({ flags }, { connect }) {
    const devices = await (await connect()).call('web.devices', {}, { repeatable: true });
    if (flags.json) return printJson(devices);
    if (devices.length === 0) return note('No browser has been let in. `muster web` opens one.');
    const rows = devices.map(({ id, name, origin, connected, lastSeen }) => [
      id,
      name,
      connected ? style.green('connected') : `${age(lastSeen)} ago`,
      style.dim(origin),
    ]);
    print(table([['ID', 'BROWSER', 'SEEN', 'AT'].map(style.dim), ...rows], outputWidth()));
  },
});
