/** Keeps a task's report and log on disk, and tells the service of each change, whenever there is a service. */
import { appendFileSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Step } from '@muster/protocol/tasks';
import { printable } from '@muster/protocol/text';
import type { Tokens } from '@muster/protocol/usage';
import { writeJson } from '@muster/store/json';
import { fromTag, tagOf } from '@muster/system/process';
import { REPORT, type Report, Verdict } from '../job.ts';
import type { Places } from '../places.ts';

/** Later steps are counted, and the latest is shown, but they are not logged. */
const MAX_STEPS = 2000;
const MAX_STEP_LENGTH = 500;
const MAX_BLOCKED_HOSTS = 50;
/** No run uses more. A larger count would only spoil the sums. */
const MAX_TOKENS = 1e10;

export const oneLine = (text: string): string =>
  printable(text.trim().slice(0, MAX_STEP_LENGTH)).toWellFormed();

export class Reporter {
  readonly report: Report = {
    worker: fromTag(tagOf(process.pid)),
    time: new Date().toISOString(),
    model: null,
    tokens: { input: 0, cached: 0, output: 0 },
    progress: { steps: 0, commands: 0, edits: 0, last: null },
    blockedHosts: [],
  };
  private readonly listeners = new Set<Socket>();
  private written: Promise<unknown> = Promise.resolve();
  private next?: Promise<void>;

  /** The service holds a connection open, gets a byte after each change, and may send a reason to stop. */
  constructor(
    private readonly places: Places,
    stop: (verdict: Verdict) => void,
  ) {
    rmSync(places.socket, { force: true });
    createServer((socket) => {
      this.listeners.add(socket);
      socket.on('close', () => this.listeners.delete(socket));
      const lines = createInterface({ input: socket });
      lines.on('line', (line) => stop(Verdict.parse(JSON.parse(line)))).on('error', () => socket.destroy());
    }).listen(places.socket);
  }

  get heard(): boolean {
    return this.listeners.size > 0;
  }

  step(kind: Step['kind'], text: string): void {
    const { progress } = this.report;
    progress.last = { time: new Date().toISOString(), kind, text: oneLine(text) };
    if (kind === 'command') progress.commands++;
    if (kind === 'edit') progress.edits++;
    if (++progress.steps <= MAX_STEPS)
      appendFileSync(this.places.steps, `${JSON.stringify(progress.last)}\n`, { mode: 0o600 });
    void this.save();
  }

  /** Counts only grow, so nothing that a task prints later takes back what it has used. */
  count(tokens: Tokens): void {
    for (const name of ['input', 'cached', 'output'] as const) {
      const amount = Math.min(Math.round(tokens[name]), MAX_TOKENS);
      if (amount > this.report.tokens[name]) this.report.tokens[name] = amount;
    }
    void this.save();
  }

  blocked(hosts: string[]): void {
    const known = this.report.blockedHosts;
    for (const host of hosts.map((each) => oneLine(each).replace(/:443$/, ''))) {
      if (known.includes(host) || known.length >= MAX_BLOCKED_HOSTS) continue;
      known.push(host);
      this.step('note', `Blocked ${host}`);
    }
  }

  /** Changes that come during a write share the next one. */
  save(): Promise<void> {
    this.next ??= this.written.then(async () => {
      this.next = undefined;
      this.report.time = new Date().toISOString();
      await writeJson(this.places.report, REPORT, this.report);
      for (const socket of this.listeners) if (!socket.writableNeedDrain) socket.write('\n');
    });
    this.written = Promise.allSettled([this.next]);
    return this.next;
  }
}
