/**
 * A journal is a folder of numbered files. Each is a run of entries: a kind in one byte, a length in four,
 * and a body. The first entry is the file's head.
 *
 * A segment holds a snapshot and then output and resizes, so it can be replayed alone. A digest holds only
 * the lines that scrolled off during segments which are no longer kept.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Size } from '@muster/protocol/terminal';
import { ifPresent, namesIn } from '@muster/system/files';

export const VERSION = 1;
const KINDS = { head: 1, output: 2, resize: 3, lines: 4 } as const;
const PREFIX_BYTES = 5;
/** Far more than the snapshot of the largest screen. A greater length is damage. */
const MAX_ENTRY_BYTES = 64 << 20;
/** How often a reader starts again when files come and go under it. */
const MAX_READS = 5;

export interface Head {
  format: number;
  size: Size;
  /** How many lines had scrolled off before this file. */
  firstLine: number;
  /** Output was lost before this segment, so the screen that the one before ends with is history too. */
  gap: boolean;
}

export interface Digested {
  /** The segment that these lines stand for. */
  segment: number;
  lines: string[];
}

export type Entry =
  { kind: 'output'; bytes: Uint8Array } | { kind: 'resize'; size: Size } | ({ kind: 'lines' } & Digested);

export interface FileName {
  number: number;
  type: 'segment' | 'digest';
}

export interface JournalFile extends FileName {
  head: Head;
  entries: Entry[];
  bytes: number;
}

export const pathOf = (folder: string, { number, type }: FileName): string =>
  join(folder, `${number}.${type}`);

export function encode(kind: keyof typeof KINDS, value: Uint8Array | Head | Size | Digested): Uint8Array[] {
  const body = value instanceof Uint8Array ? value : Buffer.from(JSON.stringify(value));
  const prefix = Buffer.allocUnsafe(PREFIX_BYTES);
  prefix.writeUInt32LE(body.length, prefix.writeUInt8(KINDS[kind]));
  return [prefix, body];
}

function sizeFrom({ cols, rows }: Size): Size {
  if (![cols, rows].every((each) => Number.isInteger(each) && each > 0 && each <= 1000))
    throw new Error('no size');
  return { cols, rows };
}

function entryFrom(kind: number, body: Buffer): Entry {
  if (kind === KINDS.output) return { kind: 'output', bytes: body };
  const fields = JSON.parse(body.toString()) as Size & Digested;
  if (kind === KINDS.resize) return { kind: 'resize', size: sizeFrom(fields) };
  return { kind: 'lines', segment: Number(fields.segment), lines: fields.lines.map(String) };
}

/** Reads up to the first damage. An entry that is cut short is no damage: its writer died, or is at it now. */
export function decode(bytes: Buffer): { head?: Head; entries: Entry[]; damaged: boolean } {
  let head: Head | undefined;
  const entries: Entry[] = [];
  try {
    for (let at = 0; at + PREFIX_BYTES <= bytes.length;) {
      const kind = bytes.readUInt8(at);
      const length = bytes.readUInt32LE(at + 1);
      const expected = head ? kind > KINDS.head && kind <= KINDS.lines : kind === KINDS.head;
      if (!expected || length > MAX_ENTRY_BYTES) return { head, entries, damaged: true };
      const start = at + PREFIX_BYTES;
      at = start + length;
      if (at > bytes.length) break;
      const body = bytes.subarray(start, at);
      if (head) entries.push(entryFrom(kind, body));
      else head = headFrom(JSON.parse(body.toString()) as Head);
    }
    return { head, entries, damaged: false };
  } catch {
    return { head, entries, damaged: true };
  }
}

function headFrom({ format, size, firstLine, gap }: Head): Head {
  return { format, size: sizeFrom(size), firstLine: Number(firstLine) || 0, gap: gap === true };
}

/** Oldest first. A digest comes before the segment of its number, which it replaces. */
export function listFiles(folder: string): FileName[] {
  const names = namesIn(folder).flatMap((name) => {
    const [, number, type] = /^(\d+)\.(segment|digest)$/.exec(name) ?? [];
    return number ? [{ number: Number(number), type: type as FileName['type'] }] : [];
  });
  return names.sort((a, b) => a.number - b.number || a.type.localeCompare(b.type));
}

export interface Contents {
  files: JournalFile[];
  /** The paths of files that make no sense, in whole or in part. */
  damaged: string[];
}

/** Safe while another process writes the journal. */
export function readJournal(folder: string): Contents {
  for (let reads = 1; ; reads++) {
    const names = listFiles(folder);
    const contents = readFiles(folder, names);
    if (reads === MAX_READS || JSON.stringify(listFiles(folder)) === JSON.stringify(names)) return contents;
  }
}

function readFiles(folder: string, names: FileName[]): Contents {
  const contents: Contents = { files: [], damaged: [] };
  let digested = 0;
  for (const name of names) {
    // A host may have died between digesting a segment and deleting it.
    if (name.number <= digested) continue;
    const bytes = ifPresent(() => readFileSync(pathOf(folder, name))) ?? Buffer.alloc(0);
    const { head, entries, damaged } = decode(bytes);
    if (damaged) contents.damaged.push(pathOf(folder, name));
    // A segment counts once its snapshot is whole.
    if (!head || entries.length === 0) continue;
    contents.files.push({ ...name, head, entries, bytes: bytes.length });
    for (const entry of entries) if (entry.kind === 'lines') digested = entry.segment;
  }
  return contents;
}
