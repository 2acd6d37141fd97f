import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';

export default defineCommand({
  summary: 'List the projects and their settings',
  examples: { 'muster project list': 'See which repositories Muster knows' },
  flags: { json },
  async run({ flags }, { connect }) {
    const projects = await (await connect()).call('workspaces.projects', {}, { repeatable: true });
    if (flags.json) return printJson(projects);
    if (projects.length === 0)
      return note('No projects. `muster new` or `muster project add` in a repository makes one.');
    const rows = projects.map(({ name, workspaces, path, base, subfolder, setup }) => [
      style.bold(printable(name)),
      String(workspaces),
      shortPath(path),
      ...[base, subfolder, setup].map((text) => printable(text ?? '')),
    ]);
    print(
      table(
        [['NAME', 'OPEN', 'FOLDER', 'BASE', 'SUBFOLDER', 'SET-UP'].map(style.dim), ...rows],
        outputWidth(),
      ),
    );
  },
});
