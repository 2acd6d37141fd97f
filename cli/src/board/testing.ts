/** Records for the board's tests, and a board with no terminal and no bus. */
import { stripVTControlCharacters } from 'node:util';
import type { Pull, PullStatus } from '@muster/protocol/github';
import type { Session } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import type { Workspace } from '@muster/protocol/workspaces';
import { PressReader } from './input.ts';
import type { Job } from './jobs/jobs.ts';
import type { Outcome } from './jobs/outcome.ts';
import { type Board, newBoard, type Records } from './model.ts';
import { pictureOf } from './picture.tsx';
import { type Message, scrolled, update } from './update.ts';

const NOW = Date.parse('2027-01-01T12:00:00Z');

export const minutesAgo = (minutes: number): string => new Date(NOW - minutes * 60_000).toISOString();

export function session(
  name: string,
  state: Session['state'] = 'idle',
  more: Partial<Session> = {},
): Session {
  const needsYou = ['permission', 'question', 'error'].includes(state);
  const verdict = { state, source: 'hook', rule: 'test', since: minutesAgo(1), detail: null, needsYou };
  const status = {
    seen: false,
    quiet: false,
    agent: 'claude',
    occupant: 'one',
    topic: null,
    conversation: null,
  };
  const process = {
    kind: 'agent' as const,
    machine: 'here',
    program: 'claude',
    cwd: '/code/app',
    pid: 1,
    hostPid: 2,
    exitCode: null,
  };
  return { id: name, name, created: minutesAgo(60), usage: null, ...verdict, ...status, ...process, ...more };
}

export function workspace(name: string, more: Partial<Workspace> = {}): Workspace {
  const remote = { name: 'origin', url: 'https://github.com/acme/app.git' };
  const branch = { branch: `fix/${name}`, head: 'b', base: 'main', remote, remotes: [remote], pushed: null };
  const work = { commits: 1, uncommitted: 0, diff: { files: 2, added: 12, removed: 3 }, badges: [] };
  const place = { project: { id: 'app', name: 'app', path: '/code/app' }, path: '/code/w', cwd: '/code/w' };
  const flags = { archived: false, cleaned: false, phaseSet: false, ports: null, settingUp: null };
  const words = { title: 'Fix it', summary: null, next: null, blocker: null, created: minutesAgo(60) };
  const rest = { ...branch, ...work, ...place, ...flags, ...words };
  return { id: name, name, kind: 'worktree', phase: 'review', sessions: [], ...rest, ...more };
}

export function pull(ci: 'pending' | 'passed' | 'failed', more: Partial<Pull> = {}): PullStatus {
  const checks = [{ id: '1', name: 'test', state: ci, url: null, run: 1, settled: true }];
  const about = {
    repository: 'acme/app',
    number: 7,
    url: 'https://github.com/acme/app/pull/7',
    title: 'Fix it',
  };
  const review = { draft: false, conflicts: false, decision: null, reviews: [], threads: 0 };
  const whole = {
    ...about,
    ...review,
    state: 'open' as const,
    headOid: 'b',
    base: 'main',
    ci,
    checks,
    ...more,
  };
  return { pull: whole, problem: null, checked: minutesAgo(0), needsYou: ci === 'failed' };
}

export class Stand {
  readonly jobs: Job[] = [];
  board: Board;

  constructor(records: Partial<Records>, size: Size = { cols: 100, rows: 30 }) {
    const place = { cwd: '/code/app', prefix: 'ctrl-\\' };
    this.board = newBoard({ size, palette: { coloured: false }, now: NOW, place });
    this.send({ type: 'records', change: { sessions: [], ...records } });
  }

  send(message: Message): this {
    const { board, job } = update(this.board, message);
    this.board = board;
    if (job) this.jobs.push(job);
    return this;
  }

  /** Nothing is drawn between the keys, as when they are typed ahead. */
  type(keys: string): this {
    for (const press of new PressReader().read(keys)) this.send({ type: 'press', press });
    return this;
  }

  finish(outcome: Outcome): this {
    return this.send({ type: 'finished', outcome, from: this.board.submitted ? this.board.mode : undefined });
  }

  /** Draws the board, and gives its text. */
  look(): string {
    this.board = scrolled(this.board);
    const { rows } = pictureOf(this.board);
    this.send({ type: 'drawn' });
    return stripVTControlCharacters(rows.join('\n'));
  }
}
