/**
 * A made-up agent with the bad habits of real ones, on demand. Its session runs only a relay, so the test
 * holds its screen and sees each key.
 */
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Changes } from './changes.ts';
import type { Rig } from './rig.ts';

const RELAY = `#!/usr/bin/env node
const socket = require('node:net').connect(process.argv[2]).on('close', () => process.exit(0));
process.stdin.setRawMode(true).pipe(socket).pipe(process.stdout);
`;

/** `blind` is the same program with no rules. */
const MANIFESTS = String.raw`
[scribe]
driving = { enterDelayMs = 0, dialogDelayMs = 0, numberKeys = true }
status.startupMs = 0
status.prompt = '^>(?<draft>.*)\z'
status.screen = [
  { id = "asks", state = "permission", match = '^Allow (?<command>.+)\?$' },
  { id = "trust", state = "question", during = ["starting", "question"], match = '^(?<question>Trust this folder\?)' },
  { id = "busy", state = "working", match = '^Thinking' },
  { id = "failed", state = "error", match = '^Error: (?<message>.+)' },
  { id = "finished", state = "done", match = '^Finished' },
]

[blind]
command = "scribe"
processes = ["blind"]
`;

const DIALOGS = {
  permission: (command: string) => [`Allow ${command}?`, '❯ 1. Yes', '  2. No'],
  trust: () => ['Trust this folder?', '❯ 1. No, exit', '  2. Yes'],
};
// oxlint-disable-next-line no-control-regex -- These are keys.
const INPUT = /^(?:\x1b\[200~([^]*?)\x1b\[201~|\x1b\[[AB]|(?!\x1b\[)[^])/;

export function installScribe(rig: Rig) {
  rig.write(join(rig.root, 'bin/scribe'), RELAY, 0o755);
  rig.write(rig.home.agents, MANIFESTS);
}

export class Scribe {
  /** Each prompt that began a turn, each choice in a dialog, and every key, with a paste as `paste`. */
  readonly prompts: string[] = [];
  readonly choices: string[] = [];
  readonly keys: string[] = [];

  /** Whether it takes an Enter that comes this long after a paste. */
  takesEnter = (_sincePasteMs: number) => true;
  /** Runs before the paste is drawn. */
  onPaste = () => {};
  suggestion = '';
  draft = '';
  id = '';

  private headline = 'Ready';
  private dialog?: string[];
  private socket?: Socket;
  private input = '';
  private pastedAt = 0;
  private readonly changes = new Changes();

  readonly path: string;

  constructor(
    private readonly rig: Rig,
    readonly name: string,
  ) {
    this.path = join(rig.root, `${name}.sock`);
  }

  /** For one that is started by hand, as `scribe PATH`. */
  async listen() {
    const server = createServer((socket) => {
      this.socket = socket.setEncoding('utf8').on('error', String).unref();
      socket.on('data', (data) => this.read(String(data)));
      this.draw();
    });
    await once(server.listen(this.path).unref(), 'listening');
  }

  async launch(...agentAndPrompt: string[]) {
    await this.listen();
    const words = agentAndPrompt.length > 0 ? agentAndPrompt : ['scribe'];
    this.id = await this.rig.launch('--name', this.name, ...words, '--', this.path);
    await this.until(() => this.socket);
    return this;
  }

  open(kind: keyof typeof DIALOGS, command = '') {
    this.dialog = DIALOGS[kind](command);
    this.draw();
  }

  /** Ends the turn, with `Finished` or `Error: …`. */
  end(headline = 'Finished') {
    this.headline = headline;
    this.draw();
  }

  quit() {
    this.socket?.end('\x1b[?2004l\r\nBye\r\n');
  }

  until<T>(check: () => T) {
    return this.changes.until(check, () => `${check}. It got ${JSON.stringify(this.keys)}`);
  }

  draw() {
    const folded = this.draft.length > 60 || /[\n\t]/.test(this.draft);
    const box = folded ? '[Pasted text]' : this.draft || `\x1b[2m${this.suggestion}\x1b[0m`;
    const lines = this.dialog ?? [this.headline, `> ${box}`];
    this.socket?.write(`\x1b[?2004h\x1b[H\x1b[2J${lines.join('\r\n')}`);
    this.changes.notify();
  }

  private read(data: string) {
    this.input += data;
    for (let match; (match = INPUT.exec(this.input));) {
      const [key, pasted] = match;
      this.input = this.input.slice(key.length);
      this.keys.push(pasted === undefined ? key : 'paste');
      if (pasted !== undefined) this.paste(pasted);
      else if (this.dialog) this.choose(this.dialog, key);
      else this.press(key);
    }
    this.draw();
  }

  private paste(text: string) {
    if (!this.dialog) this.draft += text;
    this.pastedAt = performance.now();
    this.onPaste();
  }

  private choose([question, ...options]: string[], key: string) {
    const label = options[key === '\r' ? 0 : Number(key) - 1];
    if (!label) return;
    this.choices.push(`${question} ${label.slice(5)}`);
    this.dialog = undefined;
  }

  private press(key: string) {
    if (key === '\x15') this.draft = '';
    else if (key !== '\r') this.draft += key;
    else if (this.draft && this.takesEnter(performance.now() - this.pastedAt)) {
      this.prompts.push(this.draft);
      [this.draft, this.headline] = ['', `Thinking about prompt ${this.prompts.length}`];
    }
  }
}
