import { basename } from 'node:path';
import type { Context } from '@muster/bus/context';
import { type Handlers, serve } from '@muster/bus/serve';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { frameSubject } from '@muster/protocol/subjects';
import type { Size, Terminal } from '@muster/protocol/terminal';
import { FrameFeed } from '@muster/screen/frame-feed';
import { Audience } from './audience/audience.ts';
import { Keeper, type Kept } from './keeper.ts';
import { type Places, placesOf } from './places.ts';
import { Foreground } from './program/foreground.ts';
import { type Family, jobsOf, killTree } from './program/kill-tree.ts';
import { MARK } from './program/launch.ts';
import { listProcesses, signal } from './program/processes.ts';
import { savedExitCode } from './program/reports.ts';
import { saveRecord } from './record.ts';
import { freeScreen, type Sinks } from './sinks.ts';
import { pointSshAgent } from './ssh-agent.ts';
import { Taps } from './taps.ts';

export interface Parts extends Kept, Sinks {
  foreground: Terminal['foreground'];
}

/** How long a terminal is kept one column narrower, for its program to notice. */
const REDRAW_MS = 100;

/** A terminal whose program runs. It serves its own operations, whichever host it is in. */
export class LiveTerminal {
  /** Resolves when the program has ended and its output and record are stored. */
  readonly ended: Promise<Terminal>;
  /** Resolves when it also has nothing left to answer. */
  readonly closed: Promise<void>;
  #record: Terminal;
  #faults = 0;
  readonly #places: Places;
  readonly #keeper: Keeper;
  readonly #feed: FrameFeed;
  readonly #audience: Audience;
  readonly #taps: Taps;
  readonly #foreground: Foreground;
  readonly #kills: Promise<unknown>[] = [];

  constructor(
    private readonly context: Context,
    private readonly parts: Parts,
    private readonly changed: (record: Terminal) => void,
  ) {
    const { id, program, screen } = parts;
    const { bus, build, home } = context;
    const host = { hostPid: process.pid, hostBuild: build.id };
    this.#record = { id, pid: program.pid, ...host, foreground: parts.foreground, viewers: 0, exit: null };
    this.#places = placesOf(home, id);
    this.#keeper = new Keeper(context, parts);
    this.#foreground = new Foreground(program, (foreground) => this.#update({ foreground }));
    const frames = frameSubject(bus.machine, id);
    this.#feed = new FrameFeed(screen, (frame) => bus.publish(frames, JSON.stringify(frame)));
    this.#audience = this.#admitViewers();
    this.#taps = new Taps(context, id, screen);

    const stopServing = serve(context, this.#handlers(), id);
    program.master.read(
      (bytes) => this.#output(bytes),
      () => program.reports.close(),
    );
    this.#foreground.lookSoon();
    this.ended = this.#live();
    this.closed = this.ended.then(async () => {
      stopServing();
      freeScreen(screen);
      await Promise.allSettled(this.#kills);
    });
  }

  get record(): Terminal {
    return this.#record;
  }

  state(): object {
    const { program, screen } = this.parts;
    const { id, pid, viewers } = this.#record;
    const { wrapper, master } = program;
    return {
      id,
      pid,
      wrapper,
      keeper: this.#keeper.pid,
      viewers,
      ...screen.size,
      queuedInput: master.input.size,
    };
  }

  /** Has the program paint its screen again. Many do so only when the size has really changed. */
  redraw(): void {
    const { program, screen } = this.parts;
    program.master.resize({ ...screen.size, cols: screen.size.cols - 1 });
    setTimeout(() => program.master.resize(screen.size), REDRAW_MS);
    this.#feed.changed();
  }

  #admitViewers(): Audience {
    const { id, program, screen } = this.parts;
    const { log } = this.context;
    return new Audience({
      server: this.context,
      id,
      screen,
      write: (bytes) => {
        if (!this.#type(bytes)) log.warn("A viewer's input found no room", { terminal: id });
        return program.master.input.emptied();
      },
      resize: (size) => this.#resize(size),
      viewersChanged: (viewers) => this.#update({ viewers }),
      attached: ({ sshAuthSock }) => {
        try {
          if (sshAuthSock) pointSshAgent(this.#places.sshAgent, sshAuthSock);
        } catch (error) {
          log.warn('The link to the SSH agent stays as it was', { terminal: id, error });
        }
      },
    });
  }

  #handlers(): Partial<Handlers<'terminal'>> {
    const { screen, journal } = this.parts;
    // Requests that were on their way still arrive after the end.
    const whileRunning =
      <In, Out>(handler: (input: In) => Out) =>
      (input: In): Out => {
        if (!this.#record.exit) return handler(input);
        throw new MusterError('unavailable', 'The program has ended. `muster read` shows its output.');
      };
    return {
      'terminal.frame': whileRunning(() => this.#feed.frame()),
      'terminal.rows': whileRunning(({ styled }) => ({
        lines: styled ? screen.styledRows() : screen.frame().lines,
      })),
      'terminal.sync': whileRunning(() => {
        journal.sync();
        return {};
      }),
      'terminal.write': whileRunning((input) => this.#write(input)),
      'terminal.jobs': whileRunning(async () => {
        const family = this.#family();
        return jobsOf(await listProcesses(family.mark), family).map(({ command }) =>
          basename(command[0] ?? ''),
        );
      }),
      'terminal.kill': ({ graceMs }) => {
        const kill = this.#kill(graceMs);
        this.#kills.push(kill);
        return kill;
      },
    };
  }

  #output(bytes: Uint8Array): void {
    const { journal, screen } = this.parts;
    journal.output(bytes);
    this.#taps.bytes('o', bytes);
    try {
      this.#audience.output(screen.write(bytes));
    } catch (error) {
      // A fault in the emulator must not take the other terminals' host with it.
      if (this.#faults++ === 0)
        this.context.log.error('Output could not be shown', { terminal: this.parts.id, error });
    }
    this.#feed.changed();
    this.#foreground.stir();
  }

  /** False when the program has more input waiting than there is room for. */
  #type(bytes: Uint8Array): boolean {
    if (!this.parts.program.master.write(bytes)) return false;
    this.#feed.typed(bytes);
    this.#taps.bytes('i', bytes);
    this.#foreground.lookSoon();
    return true;
  }

  #resize(size: Size): void {
    const { journal, program, screen } = this.parts;
    journal.resize(size);
    screen.resize(size);
    this.#taps.resized();
    program.master.resize(size);
    this.#feed.changed();
  }

  #write({ data, ifRevision }: Input<'terminal.write'>): Output<'terminal.write'> {
    const { program, screen } = this.parts;
    if (ifRevision !== undefined) {
      program.master.drain();
      // Input that has to queue would reach some later screen.
      if (screen.revision !== ifRevision || program.master.input.size > 0) return { written: false };
    }
    if (this.#type(Buffer.from(data))) return { written: true };
    throw new MusterError(
      'refused',
      'The program is not reading its input, so nothing was typed. Try again later.',
    );
  }

  #family(): Family {
    const mark = `${MARK}=${this.#places.folder}`;
    return { wrapper: this.parts.program.wrapper, mark, builds: this.context.home.path('builds') };
  }

  async #kill(graceMs: number): Promise<Terminal> {
    const { wrapper, pid } = this.parts.program;
    const left = await killTree(this.#family(), graceMs);
    if (left.length > 0) {
      const which = left.includes(pid) ? 'The program' : 'What the program started';
      throw new MusterError(
        'failed',
        `${which} could not be ended (pid ${left.join(', ')}). It may be another user's.`,
      );
    }
    if (!this.#record.exit) signal(wrapper, 'SIGCONT');
    return this.ended;
  }

  #update(change: Partial<Terminal>): void {
    if (this.#record.exit) return;
    this.#record = { ...this.#record, ...change };
    this.changed(this.#record);
  }

  async #live(): Promise<Terminal> {
    const { program, beacon, journal } = this.parts;
    const { log } = this.context;
    const saved = saveRecord(this.#places.record, this.#record, log);
    const code = (await program.reports.next()) ?? savedExitCode(this.#places.exitCode);

    this.#foreground.stop();
    program.reports.close();
    program.master.close();
    // The system hangs up the foreground group when a terminal's leader ends, but that was the wrapper's.
    signal(-program.pid, 'SIGHUP');
    journal.close();
    this.#feed.flush();
    this.#taps.end(code);
    this.#audience.ended(code);
    const exit = { code, time: new Date().toISOString() };
    this.#record = { ...this.#record, foreground: null, viewers: 0, exit };

    await saved;
    await saveRecord(this.#places.record, this.#record, log);
    this.changed(this.#record);
    this.#keeper.dismiss();
    beacon.close(JSON.stringify(this.#record));
    return this.#record;
  }
}
