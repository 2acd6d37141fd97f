import { resolve } from 'node:path';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json, moment } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { age, shortPath } from '../output/session.ts';
import { style } from '../output/style.ts';
import { outputWidth, table } from '../output/table.ts';

export default defineCommand({
  summary: 'List past sessions, latest first',
  description:
    'Paused, exited and dismissed sessions are listed. `muster resume` takes any of them, by name or id.',
  examples: {
    'muster history': 'The latest 50',
    'muster history login --agent codex --since 7d': "Last week's Codex sessions about login",
    'muster history --cwd .': 'Those that ran in this folder or below it',
  },
  args: { text: Args.string({ description: 'Text in the name, the title or the folder' }) },
  flags: {
    agent: Flags.string({ summary: 'Only this agent' }),
    cwd: Flags.string({ summary: 'Only in this folder or below it', helpValue: 'FOLDER' }),
    since: moment({ summary: 'Only those that ended since then' }),
    limit: Flags.integer({ summary: 'The most to list', default: 50, min: 1 }),
    json,
  },
  async run({ args: { text }, flags: { json: asJson, cwd, ...filter } }, { connect }) {
    const request = { ...filter, text, cwd: cwd === undefined ? undefined : resolve(cwd) };
    const { sessions, total } = await (
      await connect()
    ).call('sessions.history', request, { repeatable: true });
    const rows = sessions.map((past) => [
      style.dim(past.id),
      printable(past.name),
      past.state,
      `${age(past.ended)} ago`,
      printable(past.agent ?? past.program),
      style.dim(shortPath(past.cwd)),
      printable(past.topic ?? ''),
    ]);
    const head = ['ID', 'NAME', 'STATE', 'ENDED', 'RAN', 'FOLDER', 'ABOUT'].map(style.dim);
    if (asJson) printJson(sessions);
    else if (total === 0) note('No past session fits. `muster ls` lists those that run.');
    else print(table([head, ...rows], outputWidth()));
    if (total > sessions.length) note(`There are ${total} in all. Narrow the list, or raise --limit.`);
  },
});
