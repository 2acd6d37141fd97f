import { describeSetting, readSettings, settingNamed } from '@muster/config/settings';
import { defineCommand } from '../../command.ts';
import { json, setting } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';

export default defineCommand({
  summary: "Print a setting's value",
  examples: { 'muster config get attach.prefix': 'Which key is the prefix' },
  args: { name: setting },
  flags: { json },
  async run({ args, flags }, { home }) {
    const name = settingNamed(args.name);
    const value = readSettings(home)[name] ?? describeSetting(name).default;
    return flags.json ? printJson(value) : print(String(value));
  },
});
