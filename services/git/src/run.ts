/** Runs git. Nothing here can prompt, and no read takes a lock. */
import { isErrno, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import * as Effect from 'effect/Effect';
import * as Semaphore from 'effect/Semaphore';
import { execa } from 'execa';

export type Env = Record<string, string | undefined>;

export interface Options {
  /** The caller's variables, in place of the service's own. */
  env?: Env;
  /** Variables to add. */
  add?: Env;
  input?: string;
  timeoutMs?: number;
  /** Output is cut here, and git is stopped. */
  maxLength?: number;
}

export interface Outcome {
  ok: boolean;
  exitCode: number | undefined;
  stdout: string;
  cut: boolean;
  /** Git's own words for a failure, as one line. */
  complaint: string;
}

/** A survey of 200 worktrees must not start 1,000 processes at once. */
const slots = Semaphore.makeUnsafe(8);
/** Only for hangs: a checkout with large files can take minutes. */
const TIMEOUT_MS = 10 * 60_000;
const LINGER_MS = 1000;
const MAX_OUTPUT = 256 << 20;

/** A caller inside a git hook has these set, and they would aim every command at its repository. */
const ELSEWHERE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$/;

const FIXED = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  LANGUAGE: 'en',
};

let started = 0;

export const processesStarted = (): number => started;

function complaintOf(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() && !line.startsWith('hint:'));
  const line = lines.find((each) => /^(fatal|error): /.test(each)) ?? lines.at(-1) ?? 'it gave no reason';
  return printable(line.replace(/^(fatal|error): |\.$/g, '')).slice(0, 300);
}

async function spawn(cwd: string, args: string[], options: Options): Promise<Outcome> {
  const { env = process.env, add, input, timeoutMs = TIMEOUT_MS, maxLength = MAX_OUTPUT } = options;
  const inherited = Object.entries(env).filter(([name]) => !ELSEWHERE.test(name));
  started++;
  const child = execa('git', ['-C', cwd, ...args], {
    env: { ...Object.fromEntries(inherited), ...FIXED, ...add },
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    // With no terminal ssh cannot ask for a password, and with a group of its own it ends with git.
    detached: true,
    stripFinalNewline: false,
    maxBuffer: maxLength,
    reject: false,
  });
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    if (child.pid) process.kill(-child.pid, 'SIGTERM');
  }, timeoutMs);
  child.once('exit', () => {
    clearTimeout(timer);
    // A hook can leave a program running that holds this open.
    setTimeout(() => child.stderr?.destroy(), LINGER_MS).unref();
  });
  const result = await child.finally(() => clearTimeout(timer));
  if (isErrno(result.cause, 'ENOENT'))
    throw new MusterError('not-found', 'git is not on PATH. Install it, then run `muster down`.');
  const complaint = late ? `no answer in ${timeoutMs / 1000} s` : complaintOf(String(result.stderr ?? ''));
  return {
    ok: !result.failed,
    exitCode: result.exitCode,
    stdout: String(result.stdout ?? ''),
    cut: result.isMaxBuffer,
    complaint,
  };
}

export function attempt(cwd: string, args: string[], options: Options = {}): Promise<Outcome> {
  return Effect.runPromise(slots.withPermit(Effect.promise(() => spawn(cwd, args, options))));
}

/** The output of a command that must succeed. */
export async function git(cwd: string, args: string[], options?: Options): Promise<string> {
  const { ok, stdout, complaint } = await attempt(cwd, args, options);
  if (ok) return stdout;
  const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  throw new MusterError('failed', `git ${command} failed in ${cwd}: ${complaint}. Mend that and try again.`);
}

/** A one-line answer, or null when git has none. */
export async function ask(cwd: string, args: string[]): Promise<string | null> {
  const { ok, stdout } = await attempt(cwd, args);
  return (ok && stdout.trim()) || null;
}

/** The entries of output that `-z` has ended with NULs. */
export const entries = (output: string): string[] => output.split('\0').slice(0, -1);

export const lines = (output: string): string[] => output.split('\n').filter(Boolean);
