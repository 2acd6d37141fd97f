/** How the CLI and the board word a pull request and its checks. */
import { count } from '@muster/face/wording';
import type { Output } from '@muster/protocol/catalog';
import type { FailureLog, Pull, PullStatus } from '@muster/protocol/github';
import { printable } from '@muster/protocol/text';
import { style } from '../output/style.ts';

export { checksSummary, pullState } from '@muster/face/wording';

export const CHECK_LOOKS = {
  passed: { sign: '✓', tone: 'green' },
  failed: { sign: '✗', tone: 'red' },
  pending: { sign: '◌', tone: 'yellow' },
  none: { sign: '·', tone: 'dim' },
} as const;

export function checkSign(state: Pull['ci']): string {
  return style[CHECK_LOOKS[state].tone](CHECK_LOOKS[state].sign);
}

/** For a cell of a list, such as `#12 ✗ needs you`. */
export function pullLabel(status: PullStatus | undefined): string {
  const { pull, problem, needsYou } = status ?? {};
  if (!pull) return problem ? style.dim('unknown') : '';
  const open = pull.state === 'open';
  const parts = [
    `#${pull.number}`,
    open ? checkSign(pull.ci) : pull.state,
    needsYou && style.red('needs you'),
    pull.conflicts && style.yellow('conflicts'),
    problem && style.dim('stale'),
  ];
  return parts.filter(Boolean).join(' ');
}

export function logLines(logs: FailureLog[]): string[] {
  const parts = logs.flatMap(({ check, url, lines }) => [
    '',
    `${checkSign('failed')} ${style.bold(printable(check))}  ${style.dim(printable(url ?? ''))}`,
    ...lines,
  ]);
  return parts.slice(1);
}

export function handedOff({ session, outcome, count: number }: Output<'github.fix'>, noun: string): string {
  const [who, what] = [printable(session), count(number, noun)];
  return outcome === 'started'
    ? `${who} is working on ${what}.`
    : `${who} gets ${what} as soon as it is free.`;
}
