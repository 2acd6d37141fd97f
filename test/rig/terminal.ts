import type { Size } from '@muster/protocol/terminal';
import xterm from '@xterm/headless';
import { type IPty, spawn } from 'node-pty';
import { Changes } from './changes.ts';

export const KEYS = {
  Enter: '\r',
  Escape: '\x1b',
  Tab: '\t',
  'Shift+Tab': '\x1b[Z',
  Backspace: '\x7f',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Right: '\x1b[C',
  Left: '\x1b[D',
  'Ctrl+C': '\x03',
  'Ctrl+D': '\x04',
  /** Muster's prefix key, `Ctrl-\`. */
  Prefix: '\x1c',
};

/** Text that a screen must hold, or a test of it. */
export type Sought = string | RegExp | ((text: string) => boolean);

export function matches(text: string, sought: Sought) {
  if (typeof sought === 'function') return sought(text);
  return typeof sought === 'string' ? text.includes(sought) : sought.test(text);
}

export interface TerminalOptions extends Partial<Size> {
  cwd?: string;
  env?: Record<string, string>;
}

/** The user's terminal: a real pty with a stock xterm.js on it, which also answers queries. */
export class TestTerminal {
  readonly xterm: InstanceType<typeof xterm.Terminal>;
  /** All that the program has written, escape sequences included. */
  output = '';
  /** Set once the program has ended and all its output is on the screen. */
  exit?: { exitCode: number; signal?: number };
  private readonly pty: IPty;
  private readonly changes = new Changes();

  constructor([program = '', ...args]: string[], { cols = 100, rows = 30, cwd, env }: TerminalOptions) {
    this.xterm = new xterm.Terminal({ cols, rows, scrollback: 20_000, allowProposedApi: true });
    this.pty = spawn(program, args, { name: env?.TERM, cols, rows, cwd, env });
    this.xterm.onData((reply) => this.type(reply));
    this.pty.onData((data) => {
      this.output += data;
      this.xterm.write(data, () => this.changes.notify());
    });
    this.pty.onExit((exit) =>
      this.xterm.write('', () => {
        this.exit = exit;
        this.changes.notify();
      }),
    );
  }

  get pid() {
    return this.pty.pid;
  }

  /** The rows on the screen, or with `scrollback` all rows, without the spaces at their ends. */
  lines({ scrollback = false } = {}) {
    const { active } = this.xterm.buffer;
    const first = scrollback ? 0 : active.baseY;
    const row = (index: number) =>
      active
        .getLine(first + index)
        ?.translateToString()
        .trimEnd() ?? '';
    return Array.from({ length: active.baseY + this.xterm.rows - first }, (_, index) => row(index));
  }

  text() {
    return this.lines().join('\n').trimEnd();
  }

  type(text: string) {
    if (!this.exit) this.pty.write(text);
  }

  press(...keys: (keyof typeof KEYS)[]) {
    this.type(keys.map((key) => KEYS[key]).join(''));
  }

  paste(text: string) {
    this.type(this.xterm.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text);
  }

  resize(cols: number, rows: number) {
    this.xterm.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  kill(signal = 'SIGKILL') {
    if (!this.exit) this.pty.kill(signal);
  }

  /** Waits until the screen shows something, and gives the screen. */
  async waitFor(sought: Sought, patienceMs?: number) {
    const describe = () => `${sought} on this screen:\n${this.text()}`;
    await this.changes.until(() => this.exit ?? matches(this.text(), sought), describe, patienceMs);
    if (this.exit && !matches(this.text(), sought))
      throw new Error(`It ended while waiting for ${describe()}`);
    return this.text();
  }

  waitForExit() {
    return this.changes.until(
      () => this.exit,
      () => `the program to end. Its screen:\n${this.text()}`,
    );
  }
}
