/** The grammar for a file's name. Each is fetched when a file first needs it. */
import { type Language, StreamLanguage, type StreamParser } from '@codemirror/language';

type Load = () => Promise<Language>;

const stream = (parser: StreamParser<unknown>): Language => StreamLanguage.define(parser);
const script = (): Promise<typeof import('@codemirror/lang-javascript')> =>
  import('@codemirror/lang-javascript');
const clike =
  (name: 'c' | 'cpp' | 'csharp' | 'java' | 'kotlin' | 'scala' | 'dart'): Load =>
  async () =>
    stream((await import('@codemirror/legacy-modes/mode/clike'))[name]);

/** By extension, or by the whole name of a file that has none. */
const GRAMMARS: Record<string, Load> = {
  'js mjs cjs jsx': async () => (await script()).jsxLanguage,
  'ts mts cts': async () => (await script()).typescriptLanguage,
  tsx: async () => (await script()).tsxLanguage,
  'json jsonc webmanifest': async () => (await import('@codemirror/lang-json')).jsonLanguage,
  'css scss less': async () => (await import('@codemirror/lang-css')).cssLanguage,
  'html htm vue svelte svg xml': async () => (await import('@codemirror/lang-html')).html().language,
  'md markdown mdx': async () => (await import('@codemirror/lang-markdown')).markdownLanguage,
  'py pyi': async () => (await import('@codemirror/lang-python')).pythonLanguage,
  'yml yaml': async () => (await import('@codemirror/lang-yaml')).yamlLanguage,
  go: async () => stream((await import('@codemirror/legacy-modes/mode/go')).go),
  rs: async () => stream((await import('@codemirror/legacy-modes/mode/rust')).rust),
  'rb gemfile rakefile': async () => stream((await import('@codemirror/legacy-modes/mode/ruby')).ruby),
  'sh bash zsh': async () => stream((await import('@codemirror/legacy-modes/mode/shell')).shell),
  sql: async () => stream((await import('@codemirror/legacy-modes/mode/sql')).standardSQL),
  swift: async () => stream((await import('@codemirror/legacy-modes/mode/swift')).swift),
  toml: async () => stream((await import('@codemirror/legacy-modes/mode/toml')).toml),
  'c h': clike('c'),
  'cc cpp hpp': clike('cpp'),
  cs: clike('csharp'),
  dart: clike('dart'),
  java: clike('java'),
  'kt kts': clike('kotlin'),
  scala: clike('scala'),
};

/** Nothing for an unknown kind of file, and while the service is away: the text is then plain. */
export async function languageOf(path: string): Promise<Language | undefined> {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const [, load] = Object.entries(GRAMMARS).find(([endings]) => endings.split(' ').includes(ending)) ?? [];
  return load?.().catch(() => undefined);
}
