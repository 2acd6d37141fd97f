import { readFileSync } from 'node:fs';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { ifPresent } from '@muster/system/files';
import { writeAtomic } from './atomic.ts';

/** What one kind of file holds. Each file has its `format` at the top, beside the fields of `T`. */
export interface Format<T> {
  version: number;
  /** Reads the fields of this or any earlier version, or throws a one-line reason. */
  parse(fields: Record<string, unknown>, version: number): T;
}

/** The file is there but makes no sense. A file from a newer release is not damaged. */
export class DamagedFile extends MusterError {
  constructor(path: string, cause: unknown) {
    const reason = messageOf(cause)
      .replace(/\s+/g, ' ')
      .replace(/[^?.]$/, '$&.');
    super('failed', `${path} cannot be read: ${reason} Mend it or move it away; it was left as it is.`);
  }
}

/** A file's text without its byte-order mark, or nothing if there is no such file. */
export function readText(path: string): string | undefined {
  return ifPresent(() => new TextDecoder().decode(readFileSync(path)));
}

export function parseJson<T>(path: string, text: string, format: Format<T>): T {
  let version: unknown;
  try {
    const data: unknown = JSON.parse(text);
    if (typeof data !== 'object' || !data || Array.isArray(data)) throw new Error('it is not a JSON object');
    const { format: stated = 1, ...fields } = data as Record<string, unknown>;
    if (typeof stated !== 'number') throw new Error('"format" is not a number');
    if (stated <= format.version) return format.parse(fields, stated);
    version = stated;
  } catch (error) {
    throw new DamagedFile(path, error);
  }
  throw new MusterError('refused', `${path} has format ${version}, from a newer Muster. Upgrade to open it.`);
}

export function readJson<T>(path: string, format: Format<T>): T | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseJson(path, text, format);
}

export function writeJson<T extends object>(path: string, format: Format<T>, value: T): Promise<void> {
  return writeAtomic(path, `${JSON.stringify({ format: format.version, ...value }, null, 2)}\n`);
}
