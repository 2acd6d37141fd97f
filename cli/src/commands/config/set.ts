import { changeSetting, settingNamed } from '@muster/config/settings';
import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { Args } from '../../oclif.ts';
import { setting } from '../../options.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Change a setting. It applies at once',
  examples: { 'muster config set attach.prefix ctrl-a': 'Use another prefix key' },
  args: { name: setting, value: Args.string({ description: 'Its new value', required: true }) },
  async run({ args }, { home }) {
    await refuseInsideAgent(home, 'change a setting');
    const name = settingNamed(args.name);
    // A budget for a misspelt agent would limit nothing.
    const agent = /^budgets\.(?:.*\.)?([^.]+)\.[^.]+$/.exec(name)?.[1];
    if (agent && agent !== 'all') {
      const { findAgent, loadRegistry } = await import('@muster/agents/registry');
      findAgent(loadRegistry(home.agents), agent);
    }
    note(`${name} is now "${await changeSetting(home, name, args.value)}".`);
  },
});
