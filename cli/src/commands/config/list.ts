import { listSettings } from '@muster/config/settings';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';

export default defineCommand({
  summary: 'List every setting with its value and what it does',
  examples: { 'muster config list': 'Those that you have changed are marked with *' },
  flags: { json },
  async run({ flags }, { home }) {
    const settings = listSettings(home);
    if (flags.json) return printJson(settings);
    const rows = settings.map(({ name, value, default: initial, help }) => {
      const shown = printable(String(value)) || '""';
      return [printable(name), value === initial ? shown : style.bold(`${shown} *`), style.dim(help)];
    });
    print(table(rows));
  },
});
