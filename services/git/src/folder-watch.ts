import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isErrno } from '@muster/protocol/errors';

export interface Watching {
  skips(folder: string): boolean;
  /** Makes room for one more watch, or throws. */
  reserve(): void;
  changed(path: string): void;
}

interface Watched {
  watcher: FSWatcher;
  children: Set<string>;
}

/**
 * Watches some trees, a folder at a time. Node's recursive watch would not do: on Linux it takes a watch for
 * each file, and it cannot leave out node_modules.
 */
export class FolderWatch {
  private readonly folders = new Map<string, Watched>();
  private readonly skipped = new Set<string>();
  /** Folders in which a name came or went, so that their subfolders may have. */
  private readonly unsure = new Set<string>();

  constructor(private readonly watching: Watching) {}

  get size(): number {
    return this.folders.size;
  }

  /** Catches up with new folders, and says whether there were any: a change in them may have been missed. */
  async extend(roots: string[]): Promise<boolean> {
    const revealed = [...this.skipped].filter((folder) => !this.watching.skips(folder));
    for (const folder of revealed) this.skipped.delete(folder);
    const unsure = [...this.unsure];
    this.unsure.clear();
    const found = await Promise.all([
      ...[...roots, ...revealed].map((folder) => this.add(folder)),
      ...unsure.map((folder) => this.scan(folder)),
    ]);
    return found.includes(true);
  }

  close(): void {
    for (const { watcher } of this.folders.values()) watcher.close();
    for (const set of [this.folders, this.skipped, this.unsure]) set.clear();
  }

  private async add(folder: string): Promise<boolean> {
    if (this.folders.has(folder)) return false;
    if (this.watching.skips(folder)) return !this.skipped.add(folder);
    this.watching.reserve();
    try {
      const watcher = watch(folder, (event, name) => this.heard(folder, event, name ?? ''));
      watcher.on('error', () => this.heard(folder, 'rename', ''));
      this.folders.set(folder, { watcher, children: new Set() });
    } catch (error) {
      // Git cannot look into these either.
      if (isErrno(error, 'ENOENT', 'ENOTDIR', 'EACCES')) return false;
      throw error;
    }
    await this.scan(folder);
    return true;
  }

  private async scan(folder: string): Promise<boolean> {
    const found = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const watched = this.folders.get(folder);
    if (!watched) return false;
    watched.children = new Set(
      found.filter((each) => each.isDirectory()).map(({ name }) => join(folder, name)),
    );
    return (await Promise.all([...watched.children].map((child) => this.add(child)))).includes(true);
  }

  private heard(folder: string, event: string, name: string): void {
    const path = join(folder, name);
    if (event === 'rename') {
      this.unsure.add(folder);
      // A watch follows its folder when that is moved, and dies with it, so a name that is reused needs a new one.
      this.drop(path);
    }
    this.watching.changed(path);
  }

  private drop(folder: string): void {
    this.skipped.delete(folder);
    const watched = this.folders.get(folder);
    if (!watched) return;
    watched.watcher.close();
    this.folders.delete(folder);
    for (const child of watched.children) this.drop(child);
  }
}
