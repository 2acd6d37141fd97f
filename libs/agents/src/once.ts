/** The user's own arguments can choose a conversation or give a prompt. Both are meant for one start only. */

/** Leaves out the flags that a manifest lists under `once`, with their values. */
export function withoutOnce(args: readonly string[], once: readonly string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const [arg = '', next] = args.slice(at, at + 2);
    if (arg === '--') break;
    if (once.includes(`${arg}=`)) at += Number(next !== undefined && !next.startsWith('-'));
    else if (!once.some((flag) => (flag.endsWith('=') ? arg.startsWith(flag) : arg === flag))) kept.push(arg);
  }
  return kept;
}

/** Leaves out an argument that the agent took for a prompt. One word after a flag may be its value, and stays. */
export function withoutPrompt(args: readonly string[], prompt: string): string[] {
  const isValue = (at: number): boolean => !/\s/.test(prompt) && /^-[^=]*$/.test(args[at - 1] ?? '');
  return args.filter((arg, at) => arg.trim() !== prompt || isValue(at));
}
