/** Real repositories in a rig. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Rig } from './rig.ts';

const SETTINGS = `[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
`;

export class Checkout {
  constructor(
    private readonly rig: Rig,
    readonly path: string,
  ) {}

  /** A repository with one commit of `files`, in a folder of the rig. `app` is the rig's `cwd`. */
  static create(rig: Rig, name = 'app', files: Record<string, string> = { 'a.txt': 'a\n' }) {
    rig.write(join(rig.userHome, '.gitconfig'), SETTINGS);
    const checkout = new Checkout(rig, join(rig.root, name));
    mkdirSync(checkout.path, { recursive: true });
    checkout.git('init');
    checkout.commit(files);
    return checkout;
  }

  git(...args: string[]) {
    const options = { env: this.rig.env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity } as const;
    return execFileSync('git', ['-C', this.path, ...args], options).trimEnd();
  }

  write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) this.rig.write(join(this.path, path), text);
  }

  /** Commits just these files, and gives the commit. */
  commit(files: Record<string, string>, message = 'A change') {
    this.write(files);
    this.git('--literal-pathspecs', 'add', '--force', '--', ...Object.keys(files));
    this.git('--literal-pathspecs', 'commit', '-qm', message, '--', ...Object.keys(files));
    return this.git('rev-parse', 'HEAD');
  }

  /** Gives it a bare `origin` that has its branches, and gives that. */
  publish() {
    const remote = new Checkout(this.rig, `${this.path}-origin.git`);
    this.git('clone', '--bare', '.', remote.path);
    this.git('remote', 'add', 'origin', remote.path);
    this.git('fetch');
    return remote;
  }

  /** `muster …` in this folder. */
  muster(...args: string[]) {
    return this.rig.musterWith({ cwd: this.path }, ...args);
  }

  /** `workspaces.create` with no agent, which spares a test the start of the CLI. */
  async workspace(description: string, more: object = {}) {
    const request = { project: this.path, description, start: null, env: this.rig.env, ...more };
    const made = await (await this.rig.bus()).call('workspaces.create', request, { timeoutMs: 120_000 });
    return { ...made, ...made.workspace, tree: new Checkout(this.rig, made.workspace.path) };
  }
}
