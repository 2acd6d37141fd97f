import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

interface Package {
  name: string;
  version: string;
  license?: string;
  workspaces?: string[];
  /** The files that this package adds to a build, each with its entry point. */
  bundles?: Record<string, string>;
}

export function readPackage(folder: string): Package {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Package;
}

export function workspaceFolders(): string[] {
  const expand = (pattern: string): string[] =>
    pattern.endsWith('/*')
      ? readdirSync(dirname(pattern)).map((name) => join(dirname(pattern), name))
      : [pattern];
  return (readPackage('.').workspaces ?? [])
    .flatMap(expand)
    .filter((folder) => existsSync(join(folder, 'package.json')));
}

/** `cli/src/commands/config/get.ts` is the command `config get`. */
export function commandNames(): string[] {
  const files = readdirSync('cli/src/commands', { recursive: true, encoding: 'utf8' });
  return files.flatMap((file) => (file.endsWith('.ts') ? [file.slice(0, -3).replace('/', ' ')] : [])).sort();
}
