import { compilePattern } from '@muster/agents/status-rules';

/** Far more than all rules hold. Past it, as after many edits of `agents.toml`, the cache starts afresh. */
const MAX_COMPILED = 5000;
const compiled = new Map<string, RegExp>();

export function regex(pattern: string): RegExp {
  if (compiled.size > MAX_COMPILED) compiled.clear();
  const found = compiled.get(pattern) ?? compilePattern(pattern);
  compiled.set(pattern, found);
  found.lastIndex = 0;
  return found;
}

export function firstMatch(pattern: string, text: string): RegExpExecArray | null {
  return regex(pattern).exec(text);
}

export function lastMatch(pattern: string, text: string): RegExpExecArray | undefined {
  return [...text.matchAll(regex(pattern))].at(-1);
}
