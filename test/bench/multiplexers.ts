/** Muster and tmux behind one face, so that each row treats them alike. */
import { spawn } from 'node-pty';
import { Changes } from '../rig/changes.ts';
import { CLI } from '../rig/paths.ts';
import type { Rig } from '../rig/rig.ts';

export const SIZE = { cols: 120, rows: 40 };

/** A terminal that is infinitely fast: it reads all and draws nothing, so only the multiplexer is measured. */
export class Sink {
  /** Bytes so far. */
  received = 0;
  private readonly pty;
  private readonly changes = new Changes();
  private tail = Buffer.alloc(0);
  private sought?: string;

  constructor(rig: Rig, [program = '', ...args]: string[]) {
    this.pty = spawn(program, args, { ...SIZE, name: rig.env.TERM, env: rig.env, encoding: null });
    this.pty.onData((data: unknown) => this.read(data as Buffer));
  }

  /** Types, and resolves when `text` has arrived after that. */
  async expect(text: string, keys = '') {
    [this.sought, this.tail] = [text, Buffer.alloc(0)];
    if (keys) this.pty.write(keys);
    await this.changes.until(
      () => this.sought === undefined,
      () => `"${text}" in a viewer`,
    );
  }

  close() {
    return new Promise((resolve) => {
      this.pty.onExit(resolve);
      this.pty.kill('SIGTERM');
    });
  }

  private read(bytes: Buffer) {
    this.received += bytes.length;
    if (this.sought === undefined) return;
    const seen = Buffer.concat([this.tail, bytes]);
    this.tail = seen.subarray(-this.sought.length);
    if (!seen.includes(this.sought)) return;
    this.sought = undefined;
    this.changes.notify();
  }
}

export interface Multiplexer {
  /** Runs a shell script in a new session. */
  start(name: string, script: string): Promise<unknown>;
  attach(name: string): Sink;
  end(name: string): Promise<unknown>;
}

/** tmux has its defaults, but for its status line, so that both programs get the same size. */
export function multiplexers(rig: Rig): [muster: Multiplexer, tmux: Multiplexer] {
  const { cols, rows } = SIZE;
  const tmux = async (...args: string[]) => {
    const { exitCode, stderr } = await rig.run(rig.tmux('-u', ...args));
    if (exitCode !== 0) throw new Error(`tmux: ${stderr}`);
  };
  return [
    {
      start: (name, script) =>
        rig.launch('--name', name, '--size', `${cols}x${rows}`, '--', 'sh', '-c', script),
      attach: (name) => new Sink(rig, [process.execPath, CLI, 'attach', name]),
      end: (name) => rig.ok('kill', name),
    },
    {
      start: (name, script) =>
        tmux(
          'set',
          '-g',
          'status',
          'off',
          ';',
          'new',
          '-d',
          '-s',
          name,
          '-x',
          `${cols}`,
          '-y',
          `${rows}`,
          'sh',
          '-c',
          script,
        ),
      attach: (name) => new Sink(rig, rig.tmux('-u', 'attach', '-t', name)),
      end: (name) => tmux('kill-session', '-t', name),
    },
  ];
}

/** Starts a script, which must print "ready", and attaches to it. */
export async function attachTo(multiplexer: Multiplexer, name: string, script: string) {
  await multiplexer.start(name, script);
  const sink = multiplexer.attach(name);
  await sink.expect('ready');
  return sink;
}
