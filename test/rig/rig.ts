/** A whole Muster in a throwaway folder, with the means to drive it as a user or a script would. */
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Bus } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import { Home } from '@muster/config/home';
import type { Session } from '@muster/protocol/sessions';
import type { State } from '@muster/protocol/states';
import { frameSubject } from '@muster/protocol/subjects';
import { execa } from 'execa';
import { obstacleTo, programOf, type Release, RELEASES, SETUPS } from './agents.ts';
import { Changes, PATIENCE_MS } from './changes.ts';
import { createEnvironment } from './environment.ts';
import { MockModel } from './model/server.ts';
import { CLI } from './paths.ts';
import { endProcessesIn } from './processes.ts';
import { matches, type Sought, type TerminalOptions, TestTerminal } from './terminal.ts';

export interface RunOptions {
  cwd?: string;
  /** Added to the rig's variables. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface Result {
  stdout: string;
  stderr: string;
  /** Undefined when a signal ended it. */
  exitCode: number | undefined;
}

export class Rig {
  /** Not the system's temporary folder, which on macOS is too long for a socket's path. */
  readonly root = realpathSync(mkdtempSync('/tmp/rig-'));
  /** The variables of all that the rig starts from now on. A test may change them. */
  readonly env = createEnvironment(this.root);
  /** `HOME`. */
  readonly userHome = join(this.root, 'home');
  /** `MUSTER_HOME`. */
  readonly home = new Home(this.env.MUSTER_HOME);
  /** An empty folder, where commands run. */
  readonly cwd = join(this.root, 'app');

  private client?: Promise<Bus>;
  private readonly models: MockModel[] = [];

  constructor() {
    mkdirSync(this.cwd);
  }

  /** Writes a file, with its folders, and gives its path. A relative path starts at `cwd`. */
  write(path: string, content: string | object, mode = 0o644) {
    const file = resolve(this.cwd, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode });
    return file;
  }

  /** Puts a shell script on the rig's PATH. */
  program(name: string, script: string) {
    return this.write(join(this.root, 'bin', name), `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Runs any program to its end. The last newline of its output is dropped. */
  async run(
    [program = '', ...args]: string[],
    { cwd = this.cwd, env, input = '' }: RunOptions = {},
  ): Promise<Result> {
    const options = { cwd, env: { ...this.env, ...env }, extendEnv: false, input, reject: false };
    const result = await execa(program, args, { ...options, timeout: PATIENCE_MS, killSignal: 'SIGKILL' });
    if (result.timedOut || result.code) throw new Error(result.message);
    return { stdout: result.stdout, stderr: result.stderr, exitCode: result.exitCode };
  }

  muster(...args: string[]) {
    return this.musterWith({}, ...args);
  }

  musterWith(options: RunOptions, ...args: string[]) {
    return this.run([process.execPath, CLI, ...args], options);
  }

  /** The output of a command that must succeed. */
  async ok(...args: string[]) {
    const { stdout, stderr, exitCode } = await this.muster(...args);
    if (exitCode !== 0) throw new Error(`muster ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
    return stdout;
  }

  /** The same with `--json`, parsed. */
  async json(...args: string[]) {
    return JSON.parse(await this.ok(...args, '--json'));
  }

  /** `muster run -d …`, giving the new session's id. */
  launch(...args: string[]) {
    return this.ok('run', '-d', ...args);
  }

  /** A client of this rig's bus. It starts Muster the first time, and never brings it back afterwards. */
  bus() {
    return (this.client ??= this.ok('up').then(async () => {
      const bus = Bus.of(this.home);
      await bus.ready();
      return bus;
    }));
  }

  /** Waits until the session with this name or id passes a test, and gives it. */
  async waitForSession(ref: string, wanted: (session: Session) => unknown, what = String(wanted)) {
    const changes = new Changes();
    const view = watchView(await this.bus(), 'sessions', () => changes.notify());
    const find = () => [...view.records.values()].find(({ id, name }) => id === ref || name === ref);
    try {
      return await changes.until(
        () => [find()].find((session) => session && wanted(session)),
        () => `${ref} to be ${what}. It is ${JSON.stringify(find())}`,
      );
    } catch (error) {
      throw Object.assign(error as Error, {
        message: `${(error as Error).message}\n${await this.screen(ref)}`,
      });
    } finally {
      view.stop();
    }
  }

  waitForState(ref: string, ...states: State[]) {
    return this.waitForSession(ref, ({ state }) => states.includes(state), states.join(' or '));
  }

  /** What a session's screen shows now, or why that is not known. */
  async screen(ref: string) {
    const { stdout, stderr } = await this.muster('read', ref);
    return stdout + stderr;
  }

  /** Waits until a session's screen shows something, and gives the screen. */
  async waitForText(ref: string, sought: Sought) {
    const bus = await this.bus();
    const { id } = await bus.call('sessions.find', { session: ref }, { repeatable: true });
    const changes = new Changes();
    let text = '';
    const look = () =>
      void bus.call('pty.read', { id, source: 'screen' }, { repeatable: true }).then(({ lines }) => {
        if (!text || !matches(text, sought)) text = `${lines.join('\n').trimEnd()}\n`;
        changes.notify();
      }, String);
    // The last output before an exit, or before a new host takes over, may come with no frame.
    const stops = [
      bus.subscribe(frameSubject(bus.machine, id), look),
      watchView(bus, 'terminals', (changed) => changed === id && look()).stop,
    ];
    look();
    try {
      await changes.until(
        () => text && matches(text, sought),
        () => `${sought} on the screen of ${ref}:\n${text}`,
      );
      return text.trimEnd();
    } finally {
      for (const stop of stops) stop();
    }
  }

  /** Types into a session with no viewer. */
  async type(ref: string, data: string) {
    const bus = await this.bus();
    const { id } = await bus.call('sessions.find', { session: ref });
    await bus.call('terminal.write', { id, data });
  }

  /** Runs any program in a new terminal. */
  terminal(command: string[], { env, ...options }: TerminalOptions = {}) {
    return new TestTerminal(command, { cwd: this.cwd, ...options, env: { ...this.env, ...env } });
  }

  /** Runs `muster …` in a new terminal. */
  viewer(args: string[], options?: TerminalOptions) {
    return this.terminal([process.execPath, CLI, ...args], options);
  }

  /** The command line for this rig's own tmux server, to give to `run` or `terminal`. */
  tmux(...args: string[]) {
    return ['tmux', '-S', join(this.root, 'tmux.sock'), '-f', '/dev/null', ...args];
  }

  /** Puts a real agent on PATH, set up to trust `cwd` and to talk to a mock model of its own. */
  async agent(release: Release) {
    const obstacle = obstacleTo(release);
    if (obstacle) throw new Error(`Refused: ${obstacle}.`);
    const model = await MockModel.start();
    this.models.push(model);
    const { id } = RELEASES[release];
    const { env, files } = SETUPS[id](model.url, this.cwd);
    Object.assign(this.env, env);
    for (const [path, content] of Object.entries(files)) this.write(join(this.userHome, path), content);
    symlinkSync(programOf(release), join(this.root, 'bin', id));
    return model;
  }

  /** Ends all that the rig started and deletes its folder. Throws if a mock model saw a fault. */
  async close() {
    const faults = this.models.flatMap((model) => model.faults);
    await Promise.allSettled([this.client?.then((bus) => bus.close())]);
    if (existsSync(this.home.path('run'))) {
      // A test may have left Muster frozen or broken, and what this misses is killed next.
      const options = { env: this.env, extendEnv: false, timeout: 5000, reject: false };
      await execa(process.execPath, [CLI, 'down', '--all'], { ...options, stdio: 'ignore' });
    }
    await endProcessesIn(this.root);
    await Promise.all(this.models.map((model) => model.close()));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    if (faults.length > 0)
      throw new Error(`The mock model was asked for the unexpected:\n${faults.join('\n')}`);
  }
}
