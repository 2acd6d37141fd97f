/** Finds an agent that a shell command starts headless. It reads the common forms, so it is a guard rail only. */
import { basename } from 'node:path';

/** For each program, the agent that it is, and the arguments that make it headless. */
export const HEADLESS: Record<string, { agent: string; words: RegExp }> = {
  claude: { agent: 'claude', words: /^(-p|--print)$/ },
  codex: { agent: 'codex', words: /^(exec|e|review)$/ },
  gemini: { agent: 'gemini', words: /^(-p|--prompt(=.*)?)$/s },
  opencode: { agent: 'opencode', words: /^run$/ },
  'cursor-agent': { agent: 'cursor', words: /^(-p|--print)$/ },
};

/** What may stand before a program: a variable, a keyword, or a wrapper with its flags and numbers. */
const LEADING =
  /^(\w+=.*|[!{]|if|then|elif|else|do|while|until|time|exec|command|env|sudo|nohup|nice|setsid|stdbuf|timeout|xargs|npx|bunx|-.*|\d+[smh]?)$/s;
const SHELL = /^(ba|da|z)?sh$/;
const HELP = /^(-h|--help|--version)$/;
/** Shells in shells. */
const MAX_DEPTH = 5;

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?([^\n]*)\n(?:[^]*?\n)??\t*\1(?=\n|$)/g;
const TOKEN = /#[^\n]*|(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^\s;&|()`'"\\])+|[\n;&|()`]/g;
const QUOTED = /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g;
const SUBSTITUTION = /(?<!\\)(?:\$\(|`)([^]*)/;

/** The simple commands of a script, each as its words. */
function commandsOf(script: string, depth: number): string[][] {
  if (depth > MAX_DEPTH) return [];
  const commands: string[][] = [[]];
  const inner: string[][] = [];
  const tokens = script.replaceAll('\\\n', '').replace(HERE_DOCUMENT, '$2').match(TOKEN) ?? [];
  for (const token of tokens.filter((each) => !each.startsWith('#'))) {
    if (/^[\n;&|()`]$/.test(token)) {
      commands.push([]);
      continue;
    }
    const word = token.replace(QUOTED, (_, single?: string, double?: string, escaped?: string) => {
      const [, substituted] = SUBSTITUTION.exec(double ?? '') ?? [];
      if (substituted) inner.push(...commandsOf(substituted, depth + 1));
      return single ?? double ?? escaped ?? '';
    });
    commands.at(-1)?.push(word);
  }
  return [...commands, ...inner];
}

export function rawRun(script: string, depth = 0): string | undefined {
  for (const words of commandsOf(script, depth)) {
    const start = words.findIndex((word) => !LEADING.test(word));
    const [path = '', ...args] = start < 0 ? [] : words.slice(start);
    const program = basename(path);
    const flag = args.findIndex((arg) => /^-\w*c$/.test(arg));
    const nested = SHELL.test(program) && flag >= 0 && rawRun(args[flag + 1] ?? '', depth + 1);
    if (nested) return nested;
    const known = Object.hasOwn(HEADLESS, program) ? HEADLESS[program] : undefined;
    if (known && args.some((arg) => known.words.test(arg)) && !args.some((arg) => HELP.test(arg)))
      return known.agent;
  }
  return undefined;
}
