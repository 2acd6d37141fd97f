import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { callerEnv, project, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'List or search what agents know about a repository',
  description:
    "That is the project's brief, instructions such as CLAUDE.md and AGENTS.md, and Claude Code's own memory.",
  examples: {
    'muster project memory': 'List the files',
    'muster project memory "test database"': 'Find the lines with both words',
  },
  args: { query: Args.string({ description: 'Words to find, in any letter case' }) },
  flags: { project, json },
  async run({ args: { query }, flags }, { connect }) {
    const request = { project: reference(flags.project), query, env: callerEnv() };
    const found = await (await connect()).call('workspaces.memory', request, READ);
    if (flags.json) return printJson(found);
    if (found.length === 0)
      return note(query ? 'Nothing matches.' : 'Nothing yet. `muster project brief` starts it.');
    const rows = found.flatMap(({ source, path, lines }) =>
      query
        ? lines.map(({ number, text }) => [
            style.dim(source),
            `${shortPath(path)}:${number}`,
            printable(text),
          ])
        : [[style.dim(source), shortPath(path), printable(lines[0]?.text ?? '')]],
    );
    print(table(rows, outputWidth()));
  },
});
