// Writes the pages of docs/ that are made from the code. With --check it only says whether they are current.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { commandsPage } from './reference/commands.ts';
import { settingsPage } from './reference/settings.ts';
import { subjectsPage } from './reference/subjects.ts';

const pages = { commands: await commandsPage(), settings: settingsPage(), subjects: subjectsPage() };

for (const [name, blocks] of Object.entries(pages)) {
  const filepath = `docs/${name}.md`;
  const source = ['<!-- Made by `npm run docs` from the code. -->', ...blocks.filter(Boolean)].join('\n\n');
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) writeFileSync(filepath, text);
  else if (!existsSync(filepath) || readFileSync(filepath, 'utf8') !== text) {
    console.error(`${filepath} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
