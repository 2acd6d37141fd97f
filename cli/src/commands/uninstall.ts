import { defineCommand } from '../command.ts';
import { canAsk, confirm } from '../confirm.ts';
import { refuseInsideAgent } from '../inside-agent.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { shortPath } from '../output/session.ts';
import {
  additions,
  autostart,
  carryOut,
  describeRemoval,
  extension,
  keyring,
  noteKept,
} from '../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove what Muster wrote outside its home. Your data stays',
  description:
    "That is its MCP entries, skills and hook, Gemini CLI's extension, the start at login, and a Telegram token in\nthe keyring. Sessions, worktrees and the home are not touched.",
  examples: { 'muster uninstall --dry-run': 'List what would go', 'muster uninstall': 'Remove it' },
  flags: {
    'dry-run': Flags.boolean({ summary: 'Only list it' }),
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask first on a terminal' }),
    json,
  },
  async run({ flags }, cli) {
    const { home } = cli;
    if (!flags['dry-run']) await refuseInsideAgent(home, 'uninstall Muster');
    const removals = [...(await additions(home)), ...extension(), ...autostart(), ...(await keyring(cli))];
    const lines = removals
      .filter(({ state }) => state === 'present')
      .map((each) => `Would remove ${describeRemoval(each)}.`);
    if (flags['dry-run']) {
      removals.forEach(noteKept);
      if (flags.json) return printJson(removals);
      return lines.length > 0 ? print(lines) : note('There is nothing to remove.');
    }
    if (lines.length > 0 && !flags.yes && canAsk()) {
      lines.forEach((line) => note(line));
      if (!(await confirm('Go ahead?'))) return note('Nothing was removed.');
    }
    const code = await carryOut(home, removals);
    if (flags.json)
      printJson(
        removals.map((each) => ({ ...each, state: each.state === 'present' ? 'removed' : each.state })),
      );
    note(
      `Your data stays in ${shortPath(home.root)}. \`muster down --all\` stops Muster, and \`npm uninstall -g muster\` removes it.`,
    );
    return code;
  },
});
