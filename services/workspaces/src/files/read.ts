import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { FileContent, FolderEntry } from '@muster/protocol/files';
import { explained, inside, isGitFolder } from './inside.ts';

const MAX_FILE_BYTES = 5 << 20;
const MAX_ENTRIES = 5000;

/** By their first bytes. SVG is not among them: it can hold scripts, and opens as text. */
const IMAGES = Object.entries({
  'image/png': /^\x89PNG\r\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
});

const byName = new Intl.Collator('en', { numeric: true }).compare;

export const versionOf = (bytes: Buffer): string => hash('sha256', bytes, 'base64url');

export function assertFits(path: string, size: number): void {
  if (size > MAX_FILE_BYTES)
    throw new MusterError('refused', `${path} is over 5 MB. Use another editor for it.`);
}

/** `real` has no link in it. A pipe is opened without waiting for a writer, and then refused. */
export function readBytes(real: string, path: string): Buffer {
  const file = explained(path, () =>
    openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK),
  );
  try {
    const found = fstatSync(file);
    if (!found.isFile()) throw new MusterError('refused', `${path} is not a regular file.`);
    assertFits(path, found.size);
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

export const isText = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

export function readFile(root: string, path: string, known?: string): FileContent {
  const bytes = readBytes(inside(root, path), path);
  const [version, start] = [versionOf(bytes), bytes.toString('latin1', 0, 12)];
  const image = isText(bytes) ? null : IMAGES.find(([, mark]) => mark.test(start))?.[0];
  if (image === undefined)
    throw new MusterError('refused', `${path} is binary, or not in UTF-8. Use another editor for it.`);
  return { version, image, content: version === known ? null : bytes.toString(image ? 'base64' : 'utf8') };
}

export function readFolder(root: string, path: string): Output<'workspaces.folder'> {
  const real = inside(root, path);
  const isFolder = (entry: Dirent): boolean => {
    if (!entry.isSymbolicLink()) return entry.isDirectory();
    try {
      return statSync(inside(root, join(real, entry.name))).isDirectory();
    } catch {
      // Opening it says what is wrong with it.
      return false;
    }
  };
  const entries = explained(path, () => readdirSync(real, { withFileTypes: true }))
    .filter(({ name }) => !isGitFolder(name))
    .map((entry): FolderEntry => ({ name: entry.name, kind: isFolder(entry) ? 'folder' : 'file' }))
    .sort((a, b) => b.kind.localeCompare(a.kind) || byName(a.name, b.name));
  return { entries: entries.slice(0, MAX_ENTRIES), total: entries.length };
}
