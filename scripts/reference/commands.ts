import { loadCommand } from '../../cli/src/command.ts';
import { argumentRows, flagRows, usageOf } from '../../cli/src/help.ts';
import { commandNames } from '../workspace.ts';
import { code, table } from './markdown.ts';

const INTRO = `\`muster\` alone opens [the board](board.md), or prints the roster when it is not on a terminal. A session is named
by its name or id; commands that change nothing also take a unique prefix. Results go to standard output, and
progress and errors to standard error. Exit codes: 0 done, 1 failed, 2 usage, 3 refused, 124 timed out.`;

async function section(name: string): Promise<string[]> {
  const command = await loadCommand(name);
  const rows = [...argumentRows(command), ...flagRows(command)].map(
    ([word, help]) => `- ${code(word)}: ${help}`,
  );
  const examples = Object.entries(command.examples).map(([line, does]) => `# ${does}\n${line}`);
  return [
    `## ${name}`,
    code(usageOf(name, command)),
    `${command.summary}. ${command.description ?? ''}`,
    rows.join('\n'),
    ['```sh', ...examples, '```'].join('\n'),
  ];
}

export async function commandsPage(): Promise<string[]> {
  const index = commandNames().map(async (name) => [
    `[${name}](#${name.replace(' ', '-')})`,
    (await loadCommand(name)).summary,
  ]);
  const sections = await Promise.all(commandNames().map(section));
  return ['# Commands', INTRO, table(['Command', 'Does'], await Promise.all(index)), ...sections.flat()];
}
