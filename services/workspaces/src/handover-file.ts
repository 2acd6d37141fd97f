import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from '@muster/protocol/ids';
import type { WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

const PATTERN = '.muster-handover-*.md';

export type Section = [heading: string, text: string | null | undefined | false];

/** Writes a private file with a name of its own, so that no agent is ever started on one that was already there. */
export async function writeHandover(
  { bus }: Scope,
  record: WorkspaceRecord,
  sections: Section[],
): Promise<string> {
  const { path, cwd, kind, git, ports } = record;
  if (kind !== 'folder') await bus.call('git.exclude', { path, pattern: PATTERN }, { repeatable: true });
  const facts = [
    `You work in ${cwd}.`,
    git.branch && `The branch is ${git.branch}${git.base ? `, from ${git.base}` : ''}.`,
    ports &&
      `Ports ${ports.first} to ${ports.last} are this workspace's; other agents may be using the usual ones.`,
  ];
  const all: Section[] = [...sections, ['The workspace', facts.filter(Boolean).join('\n')]];
  const parts = all.filter(([, text]) => text).map(([heading, text]) => `## ${heading}\n\n${text}\n`);
  const file = join(cwd, PATTERN.replace('*', newId()));
  await writeFile(file, ['# Handover\n', ...parts].join('\n'), { flag: 'wx', mode: 0o600 });
  return file;
}

/** Some agents' file tools decline what git ignores. */
export const readingOrder = (name: string): string =>
  `First read the handover in ${name}, in this folder. Git ignores it, so use cat if your file tool declines.`;
