import { mkdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import type { Input } from '@muster/protocol/catalog';
import { Id } from '@muster/protocol/define';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { Terminal } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { namesIn } from '@muster/system/files';
import { Beacon, outlastBeacon, reachBeacon } from './beacon.ts';
import { guardSupervisor } from './guard.ts';
import { LiveTerminal } from './live-terminal.ts';
import { placesOf, terminalsFolder } from './places.ts';
import { checkLaunch, launch } from './program/launch.ts';
import { savedExitCode } from './program/reports.ts';
import { loadRecord, saveRecord } from './record.ts';
import { freshSinks } from './sinks.ts';

/** Another host's word that a terminal has ended can reach a caller this much sooner than it gets here. */
const ENDING_MS = 1000;
/** How long a host has had no terminal before it collects what they left. */
const EMPTY_MS = 1000;

/** The current host: it starts terminals, follows those in other processes, and keeps the ended ones. */
export class Host {
  readonly #view: ViewPublisher<'terminals'>;
  readonly #own = new Map<string, LiveTerminal>();
  /** Each terminal that has not ended, here or elsewhere, until it has. */
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #ended = new Set<string>();
  /** What this process must stay for. */
  readonly #work = new Set<Promise<unknown>>();
  readonly #role = new AbortController();
  /** V8 collects as it allocates, so an idle host would keep that garbage. The pause then holds nobody up. */
  readonly #collection = setTimeout(() => this.#own.size === 0 && globalThis.gc?.(), EMPTY_MS).unref();

  constructor(private readonly context: Context) {
    this.#view = new ViewPublisher(context.bus, 'terminals');
  }

  /** Takes stock of the terminals that earlier hosts left. */
  async start(): Promise<void> {
    const ids = namesIn(terminalsFolder(this.context.home)).filter((name) => Id.safeParse(name).success);
    await Promise.all(ids.map((id) => this.#find(id)));
  }

  /** Leaves all but its own terminals to the next host. */
  stop(): void {
    this.#role.abort();
    for (const id of this.#ended) this.#view.release(id);
  }

  async drain(): Promise<void> {
    guardSupervisor(this.context);
    do {
      await Promise.allSettled(this.#work);
      await nextTurn();
    } while (this.#work.size > 0);
  }

  stateOf(id: string): 'running' | 'ended' | undefined {
    if (this.#running.has(id)) return 'running';
    return this.#ended.has(id) ? 'ended' : undefined;
  }

  async spawn(input: Input<'pty.spawn'>): Promise<Terminal> {
    const { id, again } = input;
    if (again) await this.#outlast(id);
    if (again ? this.#running.has(id) : this.stateOf(id))
      throw new MusterError('refused', `There is already a terminal ${id}. Choose another id.`);
    checkLaunch(input);
    const opening = this.#open(input);
    const ending = opening.then(({ ended }) => ended).then((record) => this.#keep(record));
    const life = Promise.allSettled([ending, opening.then(({ closed }) => closed)]).then(() => {
      // A resume may have taken the id by now.
      if (this.#own.get(id)?.record.exit) this.#own.delete(id);
      if (this.#running.get(id) === life) this.#running.delete(id);
      this.#work.delete(life);
      this.#collection.refresh();
    });
    this.#running.set(id, life);
    this.#work.add(life);
    return (await opening).record;
  }

  async remove(id: string): Promise<void> {
    await this.#outlast(id);
    if (this.#running.has(id))
      throw new MusterError('refused', 'Its program is still running. Kill it first.');
    await this.#delete(id);
    this.#ended.delete(id);
    this.#view.delete(id);
  }

  state(): object {
    const terminals = [...this.#own.values()].map((terminal) => terminal.state());
    return { terminals, ...this.gauges(), memory: process.memoryUsage() };
  }

  gauges(): Record<string, number> {
    const elsewhere = [...this.#running.keys()].filter((id) => !this.#own.has(id)).length;
    return {
      terminals_here: this.#own.size,
      terminals_elsewhere: elsewhere,
      terminals_ended: this.#ended.size,
    };
  }

  async #outlast(id: string): Promise<void> {
    if (this.#running.has(id)) await Promise.race([this.#running.get(id), sleep(ENDING_MS)]);
  }

  async #open(input: Input<'pty.spawn'>): Promise<LiveTerminal> {
    const { id, size, command, again } = input;
    const places = placesOf(this.context.home, id);
    let beacon: Beacon | undefined;
    try {
      // The beacon comes first, or a host that starts now would find the folder and take it for lost.
      beacon = await Beacon.create(places.beacon);
      mkdirSync(places.folder, { recursive: true, mode: 0o700 });
      for (const left of [places.pipe, places.exitCode]) rmSync(left, { force: true });
      const program = await launch(input, places);
      const parts = {
        id,
        program,
        beacon,
        foreground: null,
        ...freshSinks(this.context, id, program.master, size),
      };
      const terminal = new LiveTerminal(this.context, parts, (record) => this.#view.set(id, record));
      this.#ended.delete(id);
      this.#own.set(id, terminal);
      this.#view.set(id, terminal.record);
      return terminal;
    } catch (error) {
      if (!again) await this.#delete(id);
      beacon?.close();
      const cause = printable(messageOf(error));
      const name = printable(command[0] ?? '');
      throw new MusterError('failed', `Could not start ${name} (${cause}). Mend that, then try again.`);
    }
  }

  async #find(id: string): Promise<void> {
    const { beacon } = placesOf(this.context.home, id);
    const { signal } = this.#role;
    const socket = await reachBeacon(beacon, signal);
    if (!socket) return this.#keep(await this.#finalRecord(id));
    const follow = async (): Promise<void> => {
      const lastWord = await outlastBeacon(beacon, socket, signal);
      this.#keep(lastWord ? Terminal.parse(JSON.parse(lastWord)) : await this.#finalRecord(id));
    };
    const following = follow().catch((error: unknown) => signal.aborted || this.context.bus.report(error));
    this.#running.set(id, following);
  }

  /** The record of a terminal that nothing holds any more. One that was lost gets its exit here. */
  async #finalRecord(id: string): Promise<Terminal> {
    const { home, log } = this.context;
    const places = placesOf(home, id);
    const stored = await loadRecord(places.record, log);
    if (stored?.exit) return stored;
    const unknown = { id, pid: 0, hostPid: 0, hostBuild: '', foreground: null, viewers: 0 };
    const exit = { code: savedExitCode(places.exitCode), time: new Date().toISOString() };
    const record = { ...unknown, ...stored, exit };
    log.warn('A terminal was lost', { terminal: id });
    await saveRecord(places.record, record, log);
    return record;
  }

  #keep(record: Terminal): void {
    const { id } = record;
    this.#running.delete(id);
    if (this.#role.signal.aborted) return this.#view.release(id);
    this.#ended.add(id);
    this.#view.set(id, record);
  }

  async #delete(id: string): Promise<void> {
    const { folder, beacon, sshAgent } = placesOf(this.context.home, id);
    await Promise.all([folder, beacon, sshAgent].map((path) => rm(path, { recursive: true, force: true })));
  }
}
