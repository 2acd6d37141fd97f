/**
 * The subject grammar: `muster.<machine>.<cmd|evt|bytes>.…`. All that goes to a machine is under `cmd`;
 * `evt` and `bytes` only come from it. Permissions hang on this and old hosts outlive upgrades, so it
 * never changes.
 */

/** An operation, or raw input such as keys. */
export function commandSubject(machine: string, path: string): string {
  return `muster.${machine}.cmd.${path}`;
}

/** An event. Observers see these, so they never carry an environment, a prompt or a credential. */
export function eventSubject(machine: string, type: string): string {
  return `muster.${machine}.evt.${type}`;
}

/** What terminals show: raw bytes for one viewer, or frames. Observers cannot see these. */
export function bytesSubject(machine: string, path: string): string {
  return `muster.${machine}.bytes.${path}`;
}

export function inboxPrefix(machine: string): string {
  return `_INBOX_${machine}`;
}

/**
 * Where an operation is served, below `cmd`. A terminal's operations go to the terminal and not to a
 * host, since terminals move between hosts: `terminal.write` becomes `terminal.<id>.write`.
 */
export function operationPath(name: string, terminal?: string): string {
  return name.replace(/^terminal\./, (prefix) => `${prefix}${terminal}.`);
}

/** The frames of one terminal, or of all with `*`. */
export function frameSubject(machine: string, terminal: string): string {
  return bytesSubject(machine, `frame.${terminal}`);
}

/** The payloads of a session's hooks, as the agent sent them. They hold prompts, so observers cannot see them. */
export function hookSubject(machine: string, session: string): string {
  return bytesSubject(machine, `hook.${session}`);
}

/** What attached viewers should tell the user, as a `TerminalNotice`. */
export function noticeSubject(machine: string): string {
  return bytesSubject(machine, 'notices');
}

/** The JetStream stream that keeps recent events. */
export const EVENT_STREAM = 'events';
