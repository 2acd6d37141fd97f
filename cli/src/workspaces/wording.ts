/** How the CLI and the board word a workspace. */
import type { GitSummary } from '@muster/protocol/git';
import type { Phase } from '@muster/protocol/phases';
import { printable, revealed } from '@muster/protocol/text';
import type { Note, Workspace } from '@muster/protocol/workspaces';
import { age } from '../output/session.ts';
import { style, type Tone } from '../output/style.ts';

export const PHASE_TONES: Record<Phase, Tone> = {
  idle: 'dim',
  working: 'cyan',
  waiting: 'magenta',
  blocked: 'red',
  review: 'yellow',
  done: 'green',
};

export function phaseLabel({ phase, archived, cleaned }: Workspace): string {
  return archived ? style.dim(cleaned ? 'cleaned' : 'archived') : style[PHASE_TONES[phase]](phase);
}

export function diffSize({ files, added, removed }: GitSummary['diff']): string {
  return files === 0 ? '' : `${style.green(`+${added}`)} ${style.red(`-${removed}`)}`;
}

function paintPatch(line: string): string {
  if (/^(diff |--- ("?a\/|\/dev)|\+\+\+ ("?b\/|\/dev))/.test(line)) return style.bold(line);
  const tone = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
  return tone ? style[tone](line) : line;
}

export function patchLines(patch: string): string[] {
  return patch
    .replace(/\r?\n?$/, '')
    .split(/\r?\n/)
    .map(revealed)
    .map(paintPatch);
}

export function noteRow({ number, time, text, tags }: Note): string[] {
  const labels = tags.map((tag) => style.cyan(` #${printable(tag)}`)).join('');
  return [String(number), style.dim(age(time)), printable(text) + labels];
}
