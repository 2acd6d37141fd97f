import { autostartFor, isInstalled, removeAutostart } from '../../autostart.ts';
import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Stop starting Muster at login',
  description:
    'Muster and its sessions keep running. Lingering stays on, since other programs may rely on it.',
  examples: { 'muster autostart remove': 'Remove the unit or the launchd agent' },
  async run() {
    const autostart = autostartFor(process.platform);
    if (!isInstalled(autostart)) return note('Muster does not start at login.');
    await removeAutostart(autostart);
    note(`Removed ${autostart.file}.`);
  },
});
