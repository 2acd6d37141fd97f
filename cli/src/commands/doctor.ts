import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { examine } from '../doctor/examine.ts';
import { json } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';

const MARKS = { ok: () => style.green('✓'), warning: () => style.yellow('!'), failed: () => style.red('✗') };

export default defineCommand({
  summary: 'Check each part of Muster, and say how to mend what is wrong',
  description: 'It exits 1 if a check failed. A warning alone does not count.',
  examples: { 'muster doctor': 'Find out why something does not work' },
  flags: { json },
  async run({ flags }, cli) {
    const findings = await examine(cli);
    if (flags.json) printJson(findings);
    else
      print(
        table(findings.map(({ result, check, text }) => [`${MARKS[result]()} ${check}`, printable(text)])),
      );
    return findings.some(({ result }) => result === 'failed') ? 1 : 0;
  },
});
