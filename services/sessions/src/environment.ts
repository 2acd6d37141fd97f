import { userInfo } from 'node:os';
import { MusterError } from '@muster/protocol/errors';
import { execa } from 'execa';

export type Env = Record<string, string>;

/** An agent that finds these takes itself for another agent's child, and keeps no history of its own. */
const AGENT_MARKERS =
  /^(CLAUDECODE|CLAUDE_CODE_(CHILD_SESSION|SESSION_ID|ENTRYPOINT|SSE_PORT)|CODEX_(THREAD_ID|SANDBOX.*)|GEMINI_CLI|OPENCODE(_PID)?)$/;

/** These describe the caller's terminal, which is not the session's. */
const OUTER_TERMINAL =
  /^(TMUX.*|STY|WINDOW(ID)?|ZELLIJ.*|TERM(_PROGRAM.*|_SESSION_ID|CAP|INAL_EMULATOR)?|LC_TERMINAL.*|VTE_VERSION|WT_.+|(KITTY|WEZTERM|ITERM|GHOSTTY|ALACRITTY|KONSOLE)_.+|COLUMNS|LINES|SSH_TTY|GPG_TTY)$/;

/** Kept, though they look like the outer terminal's: they say where the user's own servers live. */
const KEPT = new Set(['TMUX_TMPDIR']);

const LOGIN_TIMEOUT_MS = 10_000;

/** What a session inherits of its caller's environment. */
export function inheritable(env: Env): Env {
  const inherited = (name: string): boolean =>
    KEPT.has(name) || !(AGENT_MARKERS.test(name) || OUTER_TERMINAL.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => inherited(name)));
}

export function shellOf(env: NodeJS.ProcessEnv): string {
  return env.SHELL || userInfo().shell || '/bin/sh';
}

/** The environment of a fresh login, for a caller that has none of its own. */
export async function loginEnvironment(): Promise<Env> {
  const shell = shellOf(process.env);
  // Start-up files print what they like, so the answer stands between two NULs.
  const script = `"$MUSTER_NODE" -e 'const n = String.fromCharCode(0); console.log(n + JSON.stringify(process.env) + n)'`;
  const { stdout } = await execa(shell, ['-l', '-i', '-c', script], {
    env: { MUSTER_NODE: process.execPath },
    stdin: 'ignore',
    timeout: LOGIN_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  const printed = stdout?.split('\0').at(-2);
  if (!printed)
    throw new MusterError('failed', `${shell} gave no environment at login. Check its start-up files.`);
  const { MUSTER_NODE: _node, ...env } = JSON.parse(printed) as Env;
  return env;
}
