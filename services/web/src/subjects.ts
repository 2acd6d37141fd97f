/** The raw subjects that a page may use. Hooks, replies and the bus's own API are not among them. */
import type { Raw } from '@muster/protocol/bridge';

const READABLE = /^(evt(\.[\w-]+)*(\.[*>])?|bytes\.notices|bytes\.frame\.\w+|bytes\.view(\.\w+){1,2})$/;
const WRITABLE = /^cmd\.(terminal\.\w+\.viewer\.\w+|notify\.typing)$/;

function matches(pattern: RegExp, machine: string, subject: string): boolean {
  const prefix = `muster.${machine}.`;
  return subject.startsWith(prefix) && pattern.test(subject.slice(prefix.length));
}

export function maySubscribe(machine: string, subject: string): boolean {
  return matches(READABLE, machine, subject);
}

export function mayPublish(machine: string, { subject, reply }: Raw): boolean {
  return matches(WRITABLE, machine, subject) && (reply === '' || viewerIn(reply) !== undefined);
}

/** Whose output a subject carries, if it is one viewer's. */
export function viewerIn(subject: string): { terminal: string; viewer: string } | undefined {
  const [, terminal, viewer] = /^muster\.\w+\.bytes\.view\.(\w+)\.(\w+)$/.exec(subject) ?? [];
  return terminal && viewer ? { terminal, viewer } : undefined;
}
