/** How every face words what an agent has used. */
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import type { Usage, UsageWindow } from '@muster/protocol/usage';
import { age } from './wording.ts';

/** Such as `950`, `12k` or `1.2M`. */
export function compact(count: number): string {
  const [unit, size] = count >= 999_500 ? ['M', 1e6] : count >= 1000 ? ['k', 1e3] : ['', 1];
  return `${Number((count / size).toFixed(count < 10 * size ? 1 : 0))}${unit}`;
}

export function modelOf(usage: Usage | null): string {
  return printable(usage?.model ?? '').replace(/^claude-/, '');
}

/** A share of the window, or a count where the agent does not say how large that is. */
export function contextOf(usage: Usage | null): string {
  if (!usage?.contextTokens) return '';
  const { contextTokens: used, contextWindow: size } = usage;
  return size ? `${Math.ceil((100 * used) / size)}%` : compact(used);
}

/** What was read from the cache is left out: each request reads it again. */
export function tokensOf(usage: Usage | null): string {
  const total = usage ? usage.tokens.input + usage.tokens.output : 0;
  return total > 0 ? compact(total) : '';
}

function windowOf({ minutes, usedPercent, resetsAt }: UsageWindow, now: number): string {
  const length = age(new Date(now).toISOString(), now + minutes * 60_000);
  const reset = resetsAt ? ` (resets in ${age(new Date(now).toISOString(), Date.parse(resetsAt))})` : '';
  return `${Math.round(usedPercent)}% of ${length}${reset}`;
}

/** A line for each agent's subscription, as the session that was active last has it. */
export function subscriptionLines(sessions: Session[], now = Date.now()): string[] {
  const lines = new Map<string | null, string>();
  for (const { agent, usage } of sessions.toSorted((a, b) => a.since.localeCompare(b.since))) {
    const open = usage?.windows.filter(({ resetsAt }) => !resetsAt || Date.parse(resetsAt) > now) ?? [];
    if (open.length > 0)
      lines.set(agent, `${agent} has used ${open.map((each) => windowOf(each, now)).join(', ')}`);
  }
  return [...lines.values()];
}
