/**
 * The wrapper is the shell that stands between a host and a program. A host that adopts a terminal is
 * not the program's parent and cannot wait for it, so the wrapper does, and writes two lines to a named
 * pipe: the program's pid, then its exit code. The pipe closing early means that the wrapper was killed.
 * The code also goes to a file, since a host may read the line and die.
 */
import { existsSync } from 'node:fs';
import type { Places } from '../places.ts';

/** macOS has dash beside a bash that is too old to take `-m` with its errors silenced. */
export const SHELL = existsSync('/bin/dash') ? '/bin/dash' : '/bin/sh';

/**
 * Under `-m` the program leads its own process group in the foreground, so the keyboard's signals and
 * `kill 0` reach it and not the wrapper. Nobody could type `fg` for a program that stops, so the wrapper
 * does. Two lines are for bash: it leaves a loop when a job stops, and exits when one dies of SIGINT.
 */
const SCRIPT = `trap : INT QUIT
exec 3>"$1" 2>/dev/null
file=$2
shift 2
trap 'kill -0 %1 || { echo "\${code-130}" >"$file"; echo "\${code-130}" >&3; }' EXIT
resume() {
  while kill -0 %1; do unset code; fg >/dev/null; code=$?; done
  if kill -0 %1; then resume; fi
}
${SHELL} -c 'echo $$ >&3; exec "$@" 2>&1 3>&-' muster-start "$@"
code=$?
resume`;

export interface Invocation {
  args: string[];
  /** As `NAME=value`. */
  env: string[];
}

/**
 * How to run {@link SHELL} so that it runs `command`. A shell drops, adds and obeys variables, and
 * arguments are visible to other users, so each variable travels inside a numbered one and `env -S`
 * unpacks them.
 */
export function wrap(command: string[], env: Record<string, string>, { pipe, exitCode }: Places): Invocation {
  const pairs = Object.entries(env)
    .filter(([name]) => /^[^=]+$/.test(name))
    .map(([name, value]) => `${name}=${value}`);
  const unpack = ['-i', '--', ...pairs.map((_, index) => `\${V${index}}`)].join(' ');
  // `env` would take a program with "=" in its path for one more variable.
  const program = command[0]?.includes('=') ? ['/usr/bin/nice', '-n', '0', ...command] : command;
  return {
    args: ['-m', '-c', SCRIPT, 'muster-wrapper', pipe, exitCode, '/usr/bin/env', '-S', unpack, ...program],
    env: pairs.map((pair, index) => `V${index}=${pair}`),
  };
}
