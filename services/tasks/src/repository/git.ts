/** Git outside the sandbox. It is never run in a worktree that a task has had. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { execa } from 'execa';

export type Env = Record<string, string | undefined>;

export interface Options {
  /** The caller's variables, in place of this process's. */
  env?: Env;
  add?: Env;
  input?: string;
  inputFile?: string;
  /** Output is cut here. */
  maxLength?: number;
}

/** Only for hangs. */
const TIMEOUT_MS = 10 * 60_000;

/** A caller inside a git hook has these set, and they would aim every command at its repository. */
const ELSEWHERE = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|EXEC_PATH$)/;
const NO_PROGRAMS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

/** With these and a git folder of Muster's own, no filter is defined, so none can run. */
export const NO_SETTINGS = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
};

export const AUTHOR = {
  GIT_AUTHOR_NAME: 'Muster',
  GIT_AUTHOR_EMAIL: 'muster@localhost',
  GIT_COMMITTER_NAME: 'Muster',
  GIT_COMMITTER_EMAIL: 'muster@localhost',
};

export async function attempt(
  cwd: string,
  args: string[],
  { env = process.env, add, input, inputFile, maxLength }: Options = {},
): Promise<{ ok: boolean; stdout: string; cut: boolean; complaint: string }> {
  const inherited = Object.entries(env).filter(([name]) => !ELSEWHERE.test(name));
  const result = await execa('git', ['-C', cwd, ...NO_PROGRAMS, ...args], {
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en', ...add },
    extendEnv: false,
    ...(inputFile ? { inputFile } : { input: input ?? '' }),
    stripFinalNewline: false,
    maxBuffer: maxLength ?? 256 << 20,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  const said = /^(?:fatal|error): (.*)/m.exec(result.stderr ?? '')?.[1] ?? result.shortMessage ?? '';
  const complaint = printable(said).replace(/\.$/, '').slice(0, 300);
  return { ok: !result.failed, stdout: result.stdout ?? '', cut: result.isMaxBuffer, complaint };
}

/** The output of a command that must succeed, without its last newline. */
export async function git(cwd: string, args: string[], options?: Options): Promise<string> {
  const { ok, stdout, complaint } = await attempt(cwd, args, options);
  if (ok) return stdout.replace(/\n$/, '');
  throw new MusterError('failed', `git failed in ${cwd}: ${complaint}.`);
}

/** Makes a git folder with no settings, hooks or refs, which reads its objects from `objects`. */
export async function createGitDir(folder: string, head: string, objects?: string): Promise<void> {
  await Promise.all(
    ['objects/info', 'refs', 'info'].map((name) => mkdir(join(folder, name), { recursive: true })),
  );
  const format = head.length === 64 ? '[extensions]\nobjectFormat = sha256\n' : '';
  const files = {
    HEAD: `${head}\n`,
    config: `[core]\nrepositoryFormatVersion = 1\nbare = false\n${format}`,
    'objects/info/alternates': objects ? `${objects}\n` : '',
  };
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(folder, name), text)));
}
