/** A guard rail, not a wall: an agent outside the sandbox runs as the user, and could edit the files itself. */
import { execFileSync } from 'node:child_process';
import { callingAgent } from '@muster/agents/caller';
import type { Home } from '@muster/config/home';
import { MusterError } from '@muster/protocol/errors';
import { which } from '@muster/system/files';

/** The command lines of this process's parent, of that one's, and so on. */
function ancestors(): string[] {
  const ps = which('ps', '/bin:/usr/bin');
  const table = ps
    ? execFileSync(ps, ['-axww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8', maxBuffer: Infinity })
    : '';
  const rows = new Map(Array.from(table.matchAll(/^ *(\d+) +(\d+) (.*)$/gm), (row) => [row[1], row]));
  const lines: string[] = [];
  for (let row = rows.get(String(process.ppid)); row; row = rows.get(row[2])) {
    lines.push(row[3] ?? '');
    rows.delete(row[1]);
  }
  return lines;
}

/** By the variables that agents set. In one of this home's sessions, also by the programs above this one. */
async function agentAbove(home: Home): Promise<string | undefined> {
  const marked = process.env.MUSTER_TASK ? 'a task' : callingAgent(process.env);
  if (marked) return marked;
  const above = ancestors();
  const host = above.findIndex((line) => line.includes(home.path('builds')));
  if (host < 0 && !process.env.MUSTER_SESSION) return undefined;
  const { loadRegistry, recognise } = await import('@muster/agents/registry');
  const { manifests } = loadRegistry(home.agents);
  const inSession = host < 0 ? above : above.slice(0, host);
  return inSession.map((line) => recognise(manifests, line.split(' '))?.id).find(Boolean);
}

/** `what` finishes "Only the user can …". */
export async function refuseInsideAgent(home: Home, what: string): Promise<void> {
  const agent = await agentAbove(home);
  if (agent)
    throw new MusterError(
      'refused',
      `Only the user can ${what}, and this runs inside ${agent}. Ask them to run it in a terminal of their own.`,
    );
}
