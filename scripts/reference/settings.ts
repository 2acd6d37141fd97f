import { FAMILIES, SETTINGS } from '@muster/config/setting-table';
import { code, table } from './markdown.ts';

const INTRO = `Change one with \`muster config set NAME VALUE\`; it applies at once. Only changes are stored, in
\`settings.json\` in Muster's home, which is \`MUSTER_HOME\` or else \`~/.muster\`. You may edit that file or link it
from elsewhere. If it is broken, commands that need it name the fault, services use the defaults, and the file is
left as it is. A word in capitals stands for a name of yours. Agents are configured apart, in [agents.toml](agents.md).`;

export function settingsPage(): string[] {
  const all = Object.entries({ ...SETTINGS, ...FAMILIES }).sort(([a], [b]) => (a < b ? -1 : 1));
  const rows = all.map(([name, { default: initial, help, type }]) => {
    return [code(name), initial === '' ? '' : code(String(initial)), help, type];
  });
  return ['# Settings', INTRO, table(['Name', 'Default', 'Meaning', 'Type'], rows)];
}
