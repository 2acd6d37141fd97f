import { join } from 'node:path';
import type { Request } from '@muster/protocol/catalog';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { CACHE } from '../rig/paths.ts';
import type { Rig } from '../rig/rig.ts';

const PATIENT = { timeoutMs: PATIENCE_MS, repeatable: true };

/** Both take their prompt, after Muster's own words, for a shell script. `counted` prints as OpenCode does. */
const AGENTS = `
[script]
command = "script-agent"
headless = { model = "--model", allow = ["--effort "], variables = ["SCRIPT_*"], files = [{ path = ".script/login" }] }

[counted]
command = "script-agent"
headless = { events = "opencode", variables = ["COUNTED_*"] }
`;

const SCRIPT_AGENT = String.raw`
spend() { printf '{"type":"step_finish","part":{"tokens":{"input":%s,"output":0}}}\n' "$1"; }
say() { printf '{"type":"text","part":{"text":"%s"}}\n' "$1"; }
read -r preamble
eval "$(cat)"`;

/** Replaces the settings. Without root, the sandbox's own programs are in the cache, so that stays readable. */
export function configure(
  rig: Rig,
  { readable = [], ...settings }: { readable?: string[]; [name: string]: unknown } = {},
) {
  rig.write(rig.home.settings, { 'sandbox.readable': [CACHE, ...readable].join(), ...settings });
}

export function addScriptAgents(rig: Rig) {
  rig.program('script-agent', SCRIPT_AGENT);
  rig.write(rig.home.agents, AGENTS);
  configure(rig);
}

/** Drives tasks over the bus, which spares a test the start of the CLI. */
export async function tasksOf(rig: Rig) {
  const bus = await rig.bus();
  const start = async (prompt: string, more: Partial<Request<'tasks.run'>> = {}) =>
    (
      await bus.call(
        'tasks.run',
        { target: 'script', prompt, cwd: rig.cwd, env: rig.env, ...more },
        { timeoutMs: PATIENCE_MS },
      )
    ).id;
  const ended = async (task: string) => {
    const found = await bus.call('tasks.get', { task, waitMs: 30_000 }, PATIENT);
    expect(found.ended, `The end of ${JSON.stringify(found)}`).not.toBeNull();
    return found;
  };
  return {
    bus,
    start,
    ended,
    run: async (...request: Parameters<typeof start>) => ended(await start(...request)),
    get: (task: string) => bus.call('tasks.get', { task }, PATIENT),

    async said(task: string, text: string) {
      for (let after = 0; ;) {
        const { steps, task: now } = await bus.call('tasks.steps', { task, after, waitMs: 30_000 }, PATIENT);
        if (steps.some((step) => step.text === text)) return;
        expect(now.ended, `"${text}" from ${JSON.stringify(now)}`).toBeNull();
        after += steps.length;
      }
    },
  };
}

export const treeOf = (rig: Rig, task: string) => join(rig.home.data('tasks', 'work', task), 'tree');

/** The worker, the proxy and all in the sandbox have the task's id in their arguments or variables. */
export function processesOf(task: string) {
  const { stdout } = execaSync('ps', ['axeww', '-o', 'pid=,args=']);
  return stdout
    .split('\n')
    .filter((row) => row.includes(task))
    .map((row) => row.trim());
}
