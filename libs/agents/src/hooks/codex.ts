/**
 * Codex takes hooks as flags, and stops at a review dialog unless the same launch vouches for each one's hash.
 * Only Codex can say what the hashes are. Muster vouches for its own hooks and no others.
 */
import { mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import * as z from 'zod';
import { askCodexServer } from '../codex-server.ts';
import type { HookContext } from './inject.ts';

const EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
];
const COMMAND = 'sh "$MUSTER_HOOKS/post.sh" codex';
const HOOK_FLAGS = EVENTS.flatMap((event) => [
  '-c',
  `hooks.${event}=[{hooks=[{type="command",command='${COMMAND}'}]}]`,
]);

/** It takes a fifth of a second. Past this the launch goes on without hooks. */
const ASK_TIMEOUT_MS = 20_000;

const Trust = z.array(z.object({ key: z.string(), currentHash: z.string(), command: z.string().optional() }));
type Trust = z.infer<typeof Trust>;
const Listing = z.object({ data: z.tuple([z.object({ hooks: Trust })]) });

/** The last answer, which holds until Codex is replaced or the hooks change. */
const CACHE = defineFormat(z.object({ question: z.string(), trust: Trust }));

/** Asks in an empty home, which keeps the user's files and hooks out of it. */
async function askCodex({ start, env }: HookContext, home: string): Promise<Trust> {
  const question = {
    start,
    flags: HOOK_FLAGS,
    env: { ...env, CODEX_HOME: home },
    cwd: home,
    timeoutMs: ASK_TIMEOUT_MS,
  };
  const listing = await askCodexServer(question, 'hooks/list', { cwds: [home] });
  const hooks = Listing.safeParse(listing).data?.data[0].hooks ?? [];
  return hooks.filter(({ key, command }) => key.startsWith('/<session-flags>/') && command === COMMAND);
}

function readCache(path: string): { question: string; trust: Trust } | undefined {
  try {
    return readJson(path, CACHE);
  } catch {
    return undefined;
  }
}

async function trustOf(context: HookContext): Promise<Trust> {
  const path = join(context.cacheDir, 'codex-hooks.json');
  const { ino, ctimeMs } = await stat(context.start[0] ?? '');
  const question = JSON.stringify([context.start, ino, ctimeMs, HOOK_FLAGS]);
  const cached = readCache(path);
  if (cached?.question === question) return cached.trust;

  await mkdir(context.cacheDir, { recursive: true, mode: 0o700 });
  const home = await mkdtemp(join(context.cacheDir, 'codex-'));
  const trust = await askCodex(context, home).finally(() => rm(home, { recursive: true, maxRetries: 3 }));
  if (trust.length > 0) await writeJson(path, CACHE, { question, trust });
  return trust;
}

/** None when Codex cannot say, as an old one cannot: better no hooks than a dialog at each start. */
export async function codexHookFlags(context: HookContext): Promise<string[]> {
  const trust = await trustOf(context).catch(() => []);
  if (trust.length === 0) return [];
  const entries = trust.map(
    ({ key, currentHash }) => `${JSON.stringify(key)}={trusted_hash=${JSON.stringify(currentHash)}}`,
  );
  return [...HOOK_FLAGS, '-c', `hooks.state={${entries.join(',')}}`];
}
