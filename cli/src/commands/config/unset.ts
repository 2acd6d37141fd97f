import { changeSetting, settingNamed } from '@muster/config/settings';
import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { setting } from '../../options.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Put a setting back to its default',
  examples: { 'muster config unset attach.prefix': 'Go back to the usual prefix key' },
  args: { name: setting },
  async run({ args }, { home }) {
    await refuseInsideAgent(home, 'change a setting');
    const name = settingNamed(args.name);
    note(`${name} is back to "${await changeSetting(home, name)}".`);
  },
});
