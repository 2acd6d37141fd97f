import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { ifPresent } from '@muster/system/files';
import { explained, inside } from './inside.ts';
import { assertFits, isText, readBytes, versionOf } from './read.ts';

function conflict(path: string, expected: string | null, found: string | null): MusterError {
  const cause =
    found === null ? 'was deleted' : expected === null ? 'exists already' : 'has changed since you opened it';
  return new MusterError('refused', `${path} ${cause}, so nothing was saved.`);
}

/** Replaces a file whole, and only if it still holds what the user started from. Gives its new version. */
export function saveFile(
  root: string,
  { path, text, version }: Omit<Input<'workspaces.save'>, 'workspace'>,
): string {
  const [real, bytes] = [inside(root, path), Buffer.from(text)];
  assertFits(path, bytes.length);
  if (!isText(bytes)) throw new MusterError('refused', 'The text holds a NUL character. Take it out.');
  const saved = versionOf(bytes);

  /** The file's mode, or nothing for a new file. */
  const check = (): { mode?: number; done: boolean } => {
    const mode = ifPresent(() => lstatSync(real))?.mode;
    const old = mode === undefined ? undefined : readBytes(real, path);
    if (old && !isText(old)) throw new MusterError('refused', `${path} is binary, so nothing was saved.`);
    const found = old ? versionOf(old) : null;
    // A save whose answer was lost can be sent again.
    if (found !== version && found !== saved) throw conflict(path, version, found);
    return { mode, done: found === saved };
  };

  const { mode, done } = check();
  if (done) return saved;
  const draft = join(dirname(real), `.muster-${randomUUID()}.draft`);
  explained(path, () => {
    if (mode === undefined) mkdirSync(dirname(real), { recursive: true });
    else accessSync(real, constants.W_OK);
    try {
      writeFileSync(draft, bytes, { flag: 'wx', flush: true, mode });
      if (mode !== undefined) chmodSync(draft, mode);
      // The sync can take long, so the file is looked at again, with nothing between that and the rename.
      check();
      renameSync(draft, real);
    } finally {
      rmSync(draft, { force: true });
    }
  });
  return saved;
}
