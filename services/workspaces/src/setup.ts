/** A new worktree's set-up command, which runs where it can be watched, before the agent. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Output } from '@muster/protocol/catalog';
import { messageOf } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Caller } from '@muster/protocol/workspaces';
import { readText } from '@muster/store/json';
import { ifPresent } from '@muster/system/files';
import { launchIn } from './agents.ts';
import type { ProjectRecord, WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

const SCRIPT = '.muster/setup.sh';
/** It has to be read to be approved, and it goes on a command line. A larger one is passed over. */
const MAX_SCRIPT_BYTES = 65_536;

/** The repository's own script. The user's command, where there is one, takes its place. */
export function repositorySetup(project: ProjectRecord, root: string): Output<'workspaces.setup'> {
  const path = join(root, SCRIPT);
  const found = project.setup ? undefined : ifPresent(() => statSync(path));
  const usable = found?.isFile() && found.size <= MAX_SCRIPT_BYTES;
  const text = usable && readText(path)?.replaceAll('\r\n', '\n').trim();
  return text ? { path, text, approved: project.approved.includes(text) } : null;
}

function endOf({ registry }: Scope, id: string): Promise<Session | undefined> {
  return new Promise((resolve) => {
    const check = (changed: string, session: Session | undefined): void => {
      if (changed !== id || (session && session.state !== 'exited')) return;
      registry.off('session', check);
      resolve(session);
    };
    registry.on('session', check);
    if (registry.session(id)) check(id, registry.session(id));
  });
}

async function finish(
  scope: Scope,
  record: WorkspaceRecord,
  setup: Session,
  next: () => Promise<unknown>,
): Promise<void> {
  const { exitCode } = (setup.state === 'exited' ? setup : await endOf(scope, setup.id)) ?? {};
  const failure = `Set-up failed${exitCode ? ` with ${exitCode}` : ''}. \`muster read ${setup.name}\` shows why.`;
  const blocker = exitCode === 0 ? await next().then(() => undefined, messageOf) : failure;
  await scope.registry.workspaces.change(record.id, { settingUp: null, ...(blocker && { blocker }) });
}

/** Runs the text itself, never the file, which could change after it was approved. `next` follows a success. */
export async function runSetup(
  scope: Scope,
  record: WorkspaceRecord,
  script: string,
  caller: Caller,
  next: () => Promise<unknown>,
): Promise<Session> {
  const shell = /^#!.*\bbash\b/.test(script) ? 'bash' : 'sh';
  const program = { kind: 'command' as const, command: [shell, '-ec', script] };
  const session = await launchIn(
    scope,
    record,
    { program, name: `${record.name}-setup`, cwd: record.path },
    caller,
  );
  await scope.registry.workspaces.change(record.id, { settingUp: session.id });
  finish(scope, record, session, next).catch((error) => scope.bus.report(error));
  return session;
}

/** The caller's variables are never stored, so an agent that was waiting when this service stopped cannot be started. */
export async function abandonSetups({ registry }: Scope): Promise<void> {
  const blocker = 'Muster restarted during set-up. Start the agent with `muster workspace handover`.';
  const waiting = registry.workspaces.all().filter(({ settingUp }) => settingUp);
  await Promise.all(waiting.map(({ id }) => registry.workspaces.change(id, { settingUp: null, blocker })));
}
