/** How the CLI and the board word what cleaning would do. */
import { cleaningNotes } from '@muster/face/review';
import { printable } from '@muster/protocol/text';
import type { CleanPlan } from '@muster/protocol/workspaces';
import { shortPath } from '../output/session.ts';
import { style } from '../output/style.ts';

const HEADS = {
  ready: (): string => style.green('✓ can go '),
  unfinished: (): string => style.dim('○ stays  '),
  blocked: (): string => style.red('✗ blocked'),
};

export function planLines(plan: CleanPlan): string[] {
  const where = style.dim(`${printable(plan.branch ?? 'no branch')}  ${shortPath(plan.path)}`);
  const head = `${HEADS[plan.verdict]()}  ${style.bold(printable(plan.name))}  ${where}`;
  return [head, ...cleaningNotes(plan).map((line) => `    ${printable(line)}`)];
}
