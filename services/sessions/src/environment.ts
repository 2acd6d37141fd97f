export type Env = Record<string, string>;

/** An agent that finds these takes itself for another agent's child, and keeps no history of its own. */
const AGENT_MARKERS =
  /^(CLAUDECODE|CLAUDE_CODE_(CHILD_SESSION|SESSION_ID|ENTRYPOINT|SSE_PORT)|CODEX_(THREAD_ID|SANDBOX.*)|GEMINI_CLI|OPENCODE(_PID)?)$/;

/** These describe the caller's terminal, which is not the session's. */
const OUTER_TERMINAL =
  /^(TMUX.*|STY|WINDOW(ID)?|ZELLIJ.*|TERM(_PROGRAM.*|_SESSION_ID|CAP|INAL_EMULATOR)?|LC_TERMINAL.*|VTE_VERSION|WT_.+|(KITTY|WEZTERM|ITERM|GHOSTTY|ALACRITTY|KONSOLE)_.+|COLUMNS|LINES|SSH_TTY|GPG_TTY)$/;

/** These describe the caller's workspace and launch, which need not be the session's. */
const WORKSPACE = /^MUSTER_(WORKSPACE|PROJECT_PATH|PORT|PORT_LAST|BRIEF|INTRO)$/;

/** Kept, though they look like the outer terminal's: they say where the user's own servers live. */
const KEPT = new Set(['TMUX_TMPDIR']);

/** What a session inherits of its caller's environment. */
export function inheritable(env: Env): Env {
  const ofWorkspace = (name: string): boolean =>
    WORKSPACE.test(name) || (name === 'PORT' && env.PORT === env.MUSTER_PORT);
  const inherited = (name: string): boolean =>
    KEPT.has(name) || !(AGENT_MARKERS.test(name) || OUTER_TERMINAL.test(name) || ofWorkspace(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => inherited(name)));
}
