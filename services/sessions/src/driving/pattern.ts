import { compilePattern } from '@muster/agents/status-rules';
import { withinTime } from '@muster/agents/time-limit';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';

/** A sound pattern takes microseconds. The rest is room for a busy machine. */
const LIMIT_MS = 500;

/** Uses one of a manifest's `driving` patterns, which may be the user's own. */
export function withPattern<T>(pattern: string, use: (regex: RegExp) => T): T {
  const outcome = withinTime(LIMIT_MS, () => use(compilePattern(pattern)));
  if (outcome) return outcome.result;
  throw new MusterError(
    'failed',
    `The pattern ${printable(pattern)} is too slow. Simplify it in agents.toml.`,
  );
}
