/** The variables that agents set for the commands which they run. */
const MARKERS = {
  CLAUDECODE: 'claude',
  CODEX_THREAD_ID: 'codex',
  CODEX_SANDBOX: 'codex',
  GEMINI_CLI: 'gemini',
  OPENCODE: 'opencode',
  CURSOR_AGENT: 'cursor',
};

/** The agent that runs a command with these variables, if they show one. */
export function callingAgent(env: Record<string, string | undefined>): string | undefined {
  return Object.entries(MARKERS).find(([name]) => env[name])?.[1];
}
