/** What agents know about a repository, whichever file holds it. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Input } from '@muster/protocol/catalog';
import type { Memory } from '@muster/protocol/workspaces';
import { readText } from '@muster/store/json';
import { ifPresent, namesIn } from '@muster/system/files';
import { place, projectFile } from './projects.ts';
import type { Scope } from './registry.ts';

const INSTRUCTIONS = [
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  'AGENTS.override.md',
  'GEMINI.md',
];
/** No agent reads a larger file whole, so one is listed but not searched. */
const MAX_FILE_BYTES = 1 << 20;
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 500;

const markdownIn = (folder: string): string[] =>
  namesIn(folder)
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => join(folder, name));

/** Agents read the files of each folder from the top of the checkout down to their own. */
const foldersDownTo = (folder: string, top: string): string[] =>
  folder === top || folder === '/' ? [folder] : [...foldersDownTo(dirname(folder), top), folder];

function linesOf(text: string, query: string | undefined): Memory['lines'] {
  const words = query?.toLowerCase().split(/\s+/) ?? [];
  const all = text.split(/\r?\n/).map((line, index) => ({ number: index + 1, text: line.trim() }));
  const found = query
    ? all.filter((line) => words.every((word) => line.text.toLowerCase().includes(word)))
    : [
        all.find((line) => line.text.startsWith('description:')) ??
          all.find((line) => /\w/.test(line.text)) ??
          [],
      ].flat();
  return found.slice(0, MAX_LINES).map((line) => ({ ...line, text: line.text.slice(0, MAX_LINE_LENGTH) }));
}

export async function memory(
  scope: Scope,
  { project: reference, query, env }: Input<'workspaces.memory'>,
): Promise<Memory[]> {
  const { project, folder, checkout } = await place(scope, reference);
  const claude = env?.CLAUDE_CONFIG_DIR || join(env?.HOME ?? homedir(), '.claude');
  const sources: [Memory['source'], string[]][] = [
    ['brief', [projectFile(scope, project, 'brief')]],
    [
      'instructions',
      foldersDownTo(folder, checkout?.root ?? project.path).flatMap((each) => [
        ...INSTRUCTIONS.map((name) => join(each, name)),
        ...markdownIn(join(each, '.claude', 'rules')),
      ]),
    ],
    // Claude Code names the folder after the main checkout, so every worktree shares it.
    ['memory', markdownIn(join(claude, 'projects', project.path.replace(/[^a-z0-9]/gi, '-'), 'memory'))],
  ];
  return sources.flatMap(([source, paths]) =>
    paths.flatMap((path) => {
      const found = ifPresent(() => statSync(path));
      if (!found?.isFile()) return [];
      const lines = found.size > MAX_FILE_BYTES ? [] : linesOf(readText(path) ?? '', query);
      return query && lines.length === 0 ? [] : [{ source, path, lines }];
    }),
  );
}
