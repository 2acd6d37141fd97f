import { changeSetting, settingNamed } from '@muster/config/settings';
import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { setting } from '../../options.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Change a setting. It applies at once',
  examples: { 'muster config set attach.prefix ctrl-a': 'Use another prefix key' },
  args: { name: setting, value: Args.string({ description: 'Its new value', required: true }) },
  async run({ args }, { home }) {
    const name = settingNamed(args.name);
    note(`${name} is now "${await changeSetting(home, name, args.value)}".`);
  },
});
