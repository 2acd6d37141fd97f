import { rmSync } from 'node:fs';
import { messageOf } from '@muster/protocol/errors';
import { autostartFor, isInstalled } from '../../autostart.ts';
import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';
import { runProgram } from '../../run-program.ts';

export default defineCommand({
  summary: 'Stop starting Muster at login',
  description:
    'Muster and its sessions keep running. Lingering stays on, since other programs may rely on it.',
  examples: { 'muster autostart remove': 'Remove the unit or the launchd agent' },
  async run() {
    const autostart = autostartFor(process.platform);
    if (!isInstalled(autostart)) return note('Muster does not start at login.');
    for (const command of autostart.disable)
      await runProgram(command).catch((error: unknown) => note(messageOf(error)));
    rmSync(autostart.file);
    note(`Removed ${autostart.file}.`);
  },
});
