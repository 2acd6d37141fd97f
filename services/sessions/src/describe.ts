import type { Session } from '@muster/protocol/sessions';
import type { Status } from '@muster/protocol/status';
import type { Terminal } from '@muster/protocol/terminal';
import { type SessionRecord, usageOf } from './record.ts';

/** What shows until the status service has spoken. */
function noVerdict({ program, created }: SessionRecord): Status {
  return {
    state: 'starting',
    source: 'none',
    rule: 'no-verdict',
    since: created,
    detail: null,
    needsYou: false,
    seen: true,
    quiet: false,
    agent: program.kind === 'agent' ? program.agent : null,
    occupant: '',
    topic: null,
    conversation: null,
  };
}

export function describe(
  record: SessionRecord,
  machine: string,
  status?: Status,
  terminal?: Terminal,
): Session {
  const running = terminal?.exit ? undefined : terminal;
  return {
    id: record.id,
    name: record.name,
    machine,
    ...(status ?? noVerdict(record)),
    topic: status?.topic ?? record.topic ?? null,
    conversation: record.conversation ?? status?.conversation ?? null,
    usage: usageOf(record),
    program: record.label,
    kind: record.program.kind,
    mode: record.mode,
    cwd: record.cwd,
    created: record.created,
    pid: running?.pid ?? null,
    hostPid: running?.hostPid ?? null,
    exitCode: terminal?.exit?.code ?? null,
  };
}
