/** How the CLI and the board word what cleaning would do. */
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
  const going = [
    ['To the trash', plan.trash],
    ['Deleted as build output', plan.delete],
    ['Sessions that end', plan.end.map(({ name }) => name)],
  ] as const;
  const lists = going.filter(([, names]) => plan.verdict === 'ready' && names.length > 0);
  const lines = [...plan.reasons, ...lists.map(([label, names]) => `${label}: ${names.join(', ')}`)];
  const where = style.dim(`${printable(plan.branch ?? 'no branch')}  ${shortPath(plan.path)}`);
  const head = `${HEADS[plan.verdict]()}  ${style.bold(printable(plan.name))}  ${where}`;
  return [head, ...lines.map((line) => `    ${printable(line)}`)];
}
