import type { Bus } from '@muster/bus/client';
import { confirm } from '../confirm.ts';
import { note } from '../output/print.ts';

/** What the eye would miss is spelled out, since the user approves the text that they see. */
const INVISIBLE = /[^\P{C}\t\n]|[\u2028\u2029]/gu;

/** Shows a repository's set-up script, and records the user's yes to that exact text. */
export async function askToApprove(
  bus: Bus,
  project: string,
  { path, text }: { path: string; text: string },
  yes = false,
): Promise<boolean> {
  note(`${path} runs with your rights in each new worktree:`);
  const shown = text.replace(INVISIBLE, (mark) => `<U+${mark.codePointAt(0)?.toString(16).toUpperCase()}>`);
  process.stderr.write(`\n${shown.replace(/^/gm, '  │ ')}\n\n`);
  if (!yes && !(await confirm('Run it, now and until it changes?'))) return false;
  await bus.call('workspaces.configure', { project, approve: text });
  return true;
}
