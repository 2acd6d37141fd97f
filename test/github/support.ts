/** A rig whose github.com is the fake, with real bare repositories behind its remotes. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { watchView } from '@muster/bus/views';
import { expect } from 'vitest';
import { Changes } from '../rig/changes.ts';
import { FakeGitHub, TOKEN } from '../rig/github/server.ts';
import type { Rig } from '../rig/rig.ts';

export class Scene {
  constructor(
    readonly rig: Rig,
    readonly github: FakeGitHub,
  ) {}

  static async open(rig: Rig) {
    const scene = new Scene(rig, await FakeGitHub.start());
    rig.write(
      join(rig.userHome, '.gitconfig'),
      '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
    );
    await rig.ok('config', 'set', 'github.api-url', `http://${scene.github.host}`);
    return scene;
  }

  async git(cwd: string, ...args: string[]) {
    const { stdout, stderr, exitCode } = await this.rig.run(['git', ...args], { cwd });
    if (exitCode !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout;
  }

  async commit(cwd: string, file: string, subject = `Add ${file}`) {
    this.rig.write(join(cwd, file), `${subject}\n`);
    await this.git(cwd, 'add', file);
    await this.git(cwd, 'commit', '-qm', subject);
  }

  /** A repository on the fake. Git reaches its bare folder under the address that it would have. */
  async hosted(name: string, { prefix = 'https://github.com/', parent = undefined } = {}) {
    const folder = join(this.rig.root, 'remotes', `${name}.git`);
    const url = `${prefix}${name}.git`;
    await this.git(
      this.rig.root,
      ...(parent ? ['clone', '--bare', parent.folder] : ['init', '--bare']),
      folder,
    );
    await this.git(this.rig.root, 'config', '--global', `url.${folder}.insteadOf`, url);
    return Object.assign(this.github.repository(name, { folder, parent }), { url });
  }

  /** A checkout with one commit, which it has pushed. */
  async checkout(folder: string, url: string) {
    await this.git(this.rig.root, 'init', '-q', folder);
    await this.commit(folder, 'README.md');
    await this.git(folder, 'remote', 'add', 'origin', url);
    await this.git(folder, 'push', '-qu', 'origin', 'main');
    return folder;
  }

  /** A workspace with one commit and no agent, on a branch of its own name. */
  async workspace(name: string, project = this.rig.cwd) {
    const made = await this.rig.json(
      'new',
      name,
      '--name',
      name,
      '--branch',
      name,
      '--no-agent',
      '-p',
      project,
    );
    await this.commit(made.path, `${name}.txt`);
    return made;
  }

  /** Waits until the view shows that a workspace's pull request passes a test. It asks GitHub nothing. */
  async waitForPull({ id }, wanted) {
    const changes = new Changes();
    const { records, stop } = watchView(await this.rig.bus(), 'pulls', () => changes.notify());
    const look = () => [records.get(id)].find((status) => status && wanted(status));
    return changes.until(look, () => `${wanted}. It is ${JSON.stringify(records.get(id))}`).finally(stop);
  }

  /** The events about a workspace's pull request, oldest first. */
  async news({ id }) {
    const lines = (await this.rig.ok('events', '--no-follow')).split('\n').map((line) => JSON.parse(line));
    return lines.filter(({ type, workspace }) => workspace === id && /^(pull|ci)\./.test(type));
  }

  /** The requests that change something on GitHub. */
  get writes() {
    return this.github.requests.filter((request) => /^(POST|PUT) /.test(request));
  }

  /** No file of Muster's has a token: logs, stores and the event stream. */
  expectNoToken(token = TOKEN) {
    const files = readdirSync(this.rig.env.MUSTER_HOME, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes('/builds'))
      .map(({ parentPath, name }) => join(parentPath, name));
    expect(files).toContain(this.rig.home.log('github'));
    expect(files.filter((file) => readFileSync(file).includes(token))).toEqual([]);
  }
}

/** A job's log as GitHub Actions keeps it. */
export function jobLog(...failure: string[]) {
  const lines = [
    '##[group]Run npm ci',
    'added 12 packages',
    '##[endgroup]',
    '##[group]Run npm test',
    '##[endgroup]',
    ...failure,
    '##[error]Process completed with exit code 1.',
    'Post job cleanup.',
  ];
  return `\ufeff${lines.map((line) => `2026-03-01T10:00:00.1234567Z ${line}\n`).join('')}`;
}
