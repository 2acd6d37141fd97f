import { ownBuild } from '@muster/config/builds';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { writeAtomic } from '@muster/store/atomic';
import { autostartFor, isInstalled, renderAutostart } from '../../autostart.ts';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { note, print } from '../../output/print.ts';
import { runProgram } from '../../run-program.ts';

export default defineCommand({
  summary: 'Start Muster at login, and keep agents running after logout',
  description: 'It installs a systemd user unit and turns lingering on, or on macOS a launchd agent.',
  examples: {
    'muster autostart install': 'Install it',
    'muster autostart install --dry-run': 'See what it would do',
  },
  flags: { 'dry-run': Flags.boolean({ summary: 'Print the file and the commands, and change nothing' }) },
  async run({ flags }, { home, connect }) {
    const autostart = autostartFor(process.platform);
    const { file, enable } = autostart;
    const text = renderAutostart(autostart, ownBuild().folder, home.root);
    const lines = enable.map((command) => command.join(' '));
    isInstalled(autostart);
    if (flags['dry-run']) {
      note(`Would write ${file}${lines.map((line) => `, then run \`${line}\``).join('')}.`);
      return print(text.trimEnd());
    }

    await connect();
    await writeAtomic(file, text);
    for (const [index, command] of enable.entries()) {
      await runProgram(command).catch((error: unknown) => {
        const rest = lines.slice(index).join(' && ');
        throw new MusterError(
          'failed',
          `Wrote ${file}, but then ${messageOf(error)}. To finish, run: ${rest}`,
        );
      });
    }
    note(`Installed ${file}.`);
  },
});
