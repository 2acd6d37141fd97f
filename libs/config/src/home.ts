import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, MusterError } from '@muster/protocol/errors';

/** A socket's path may have 103 bytes on macOS, and the longest one in the home adds 23. */
const MAX_HOME_BYTES = 80;

export const homeRoot = (): string => process.env.MUSTER_HOME || join(homedir(), '.muster');

/** Where everything lives. Several homes can run side by side. */
export class Home {
  readonly root: string;

  constructor(root: string = homeRoot()) {
    this.root = resolve(root);
    const bytes = Buffer.byteLength(this.root);
    if (bytes > MAX_HOME_BYTES) {
      throw new MusterError(
        'failed',
        `MUSTER_HOME is too long for a socket's path: ${bytes} bytes, and ${MAX_HOME_BYTES} fit. Set it to a shorter folder.`,
      );
    }
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  /** A service's own store, which no other reads. */
  data(service: string, ...parts: string[]): string {
    return this.path('data', service, ...parts);
  }

  socket(name: string): string {
    return this.path('run', `${name}.sock`);
  }

  lock(name: string): string {
    return this.path('run', 'locks', name);
  }

  log(name: string): string {
    return this.path('logs', `${name}.log`);
  }

  get settings(): string {
    return this.path('settings.json');
  }

  get agents(): string {
    return this.path('agents.toml');
  }

  /** Makes the home, private to the user. */
  create(): void {
    try {
      for (const name of ['run', 'logs']) mkdirSync(this.path(name), { recursive: true, mode: 0o700 });
      chmodSync(this.root, 0o700);
    } catch (error) {
      const cause = messageOf(error).split(',')[0];
      throw new MusterError(
        'failed',
        `Cannot use ${this.root} (${cause}). Set MUSTER_HOME to a folder of yours.`,
      );
    }
  }
}
