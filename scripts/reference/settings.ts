import { SETTINGS } from '@muster/config/setting-table';
import { SETTING_NAMES } from '@muster/config/settings';
import { code, table } from './markdown.ts';

const INTRO = `Change one with \`muster config set NAME VALUE\`; it applies at once. Only changes are stored, in
\`settings.json\` in Muster's home, which is \`MUSTER_HOME\` or else \`~/.muster\`. You may edit that file or link it
from elsewhere. If it is broken, commands that need it name the fault, services use the defaults, and the file is
left as it is. Agents are configured apart, in [agents.toml](agents.md).`;

export function settingsPage(): string[] {
  const rows = SETTING_NAMES.map((name) => {
    const { default: initial, help, type } = SETTINGS[name];
    return [code(name), initial === '' ? '' : code(String(initial)), help, type];
  });
  return ['# Settings', INTRO, table(['Name', 'Default', 'Meaning', 'Type'], rows)];
}
