/** The service's side of a worker, which is a process of its own that outlives the service. */
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Context } from '@muster/bus/context';
import { withCrashFile } from '@muster/bus/revive';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { readJson } from '@muster/store/json';
import { isAlive } from '@muster/system/process';
import { until } from '@muster/system/until';
import { execa } from 'execa';
import { type Allowance, REPORT, type Report, type Verdict } from './job.ts';
import { type Places, placesOf } from './places.ts';

const START_TIMEOUT_MS = 30_000;

/** A worker gets none of the service's variables, and leads a process group, which ends with it. */
const optionsOf = ({ home }: Context): { env: Record<string, string>; cwd: string; detached: true } => ({
  env: { MUSTER_HOME: home.root },
  cwd: '/',
  detached: true,
});
const scriptOf = ({ build }: Context): string => join(build.folder, 'task-worker.mjs');

function dial(path: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

export class Worker {
  /** The last report, once the worker has gone. It has no `end` if the worker was killed. */
  readonly ended: Promise<Report | undefined>;
  private readonly places: Places;
  private readonly link: Promise<Socket | undefined>;
  private exited = false;

  /** With an allowance it starts a worker, and without one it finds the one that an earlier service started. */
  constructor(context: Context, id: string, reported: (report: Report) => void, allowance?: Allowance) {
    this.places = placesOf(context.home, id);
    if (allowance) {
      mkdirSync(this.places.content, { recursive: true, mode: 0o700 });
      const args = [scriptOf(context), 'run', id, JSON.stringify(allowance)];
      const child = withCrashFile(context.home, 'task-worker', (stderr) =>
        spawn(process.execPath, args, { ...optionsOf(context), stdio: ['ignore', 'ignore', stderr] }),
      );
      for (const event of ['exit', 'error']) child.on(event, () => (this.exited = true));
    }
    const reach = async (): Promise<Socket | boolean> => (await dial(this.places.socket)) ?? this.isGone();
    this.link = until(reach, START_TIMEOUT_MS).then((found) =>
      typeof found === 'object' ? found : undefined,
    );
    this.ended = this.link.then(async (socket) => {
      const tell = (): void => [this.read() ?? []].flat().forEach(reported);
      if (socket) await new Promise((resolve) => socket.on('data', tell).on('close', resolve).emit('data'));
      const last = this.read();
      // One that was seen to die has run until now, however long ago it last reported.
      return last && socket && !last.end ? { ...last, time: new Date().toISOString() } : last;
    });
  }

  stop(verdict: Verdict): void {
    void this.link.then((socket) => socket?.write(`${JSON.stringify(verdict)}\n`));
  }

  private read(): Report | undefined {
    return readJson(this.places.report, REPORT);
  }

  private isGone(): boolean {
    const report = this.read();
    return this.exited || (report !== undefined && !isAlive(report.worker));
  }
}

/** Commits what is in a task's worktree now, in a sandbox. Null if there is nothing new. */
export async function commitWorktree(
  context: Context,
  id: string,
  previous?: string,
): Promise<string | null> {
  const args = [scriptOf(context), 'commit', id, ...(previous ? [previous] : [])];
  const { failed, stdout, stderr } = await execa(process.execPath, args, {
    ...optionsOf(context),
    extendEnv: false,
    reject: false,
  });
  if (!failed) return stdout || null;
  const { tree } = placesOf(context.home, id);
  throw new MusterError(
    'failed',
    `Its work is in ${tree}, but could not be committed: ${printable(stderr).slice(0, 300)}`,
  );
}
