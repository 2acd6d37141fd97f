import { closeSync, mkdirSync, openSync, rmSync, statSync, writevSync } from 'node:fs';
import type { Size } from '@muster/protocol/terminal';
import type { Screen } from '@muster/screen/screen';
import { joinWrapped, rowsOf } from '@muster/screen/text';
import { ifPresent } from '@muster/system/files';
import { encode, type FileName, type Head, type JournalFile, listFiles, pathOf, VERSION } from './format.ts';

export interface Limits {
  /** A segment ends after this much output. Smaller ones replay sooner and cost more snapshots. */
  segmentBytes: number;
  /** The oldest file goes once the rest hold this many lines. */
  lines: number;
  /** It goes whatever the rest hold once the journal is this large, which takes lines of over 5 KB. */
  bytes: number;
}

export const LIMITS: Limits = { segmentBytes: 1 << 20, lines: 12_000, bytes: 64 << 20 };

/** The pause between tries to write again after a failure, such as a full disk. */
const RETRY_MS = 1000;

interface Kept extends FileName {
  head: Head;
  bytes: number;
}

interface Open {
  file: Kept;
  fd: number;
  /** The size of the file at which it ends. */
  fullAt: number;
  /** The screen's count of scrolled rows where this segment's history starts. */
  firstRow: number;
  /** A resize moves rows in and out of the scrollback, so that they can no longer be counted off. */
  resized: boolean;
}

function writeAll(fd: number, parts: Uint8Array[]): number {
  const written = writevSync(fd, parts);
  if (written < parts.reduce((sum, part) => sum + part.length, 0)) throw new Error('the disk is full');
  return written;
}

/**
 * Writes down a terminal's output, each piece before the screen gets it. It never throws: when it cannot
 * write it reports that once, and later starts again from a snapshot.
 */
export class Journal {
  readonly #kept: Kept[] = [];
  #open: Open | undefined;
  #number: number;
  /** Added to the screen's count of scrolled lines, which starts again in each host. */
  #lineOffset = 0;
  /** While nothing is open: the count of scrolled rows up to which the history is written. */
  #writtenRows: number;
  #retryAt = 0;

  constructor(
    private readonly folder: string,
    private readonly screen: Screen,
    private readonly report: (error: unknown) => void,
    private readonly limits: Limits = LIMITS,
  ) {
    this.#number = listFiles(folder).at(-1)?.number ?? 0;
    this.#writtenRows = this.#historyEnd();
  }

  /** Goes on after the files of an earlier host. `restored` says that the screen now shows their end. */
  continueFrom(files: JournalFile[], restored: boolean): void {
    this.#kept.push(...files.map(({ number, type, head, bytes }) => ({ number, type, head, bytes })));
    // The last segment's lines go uncounted, which only keeps older ones a little longer.
    this.#lineOffset = (files.at(-1)?.head.firstLine ?? 0) - this.screen.emulator.scrolledLines;
    this.#writtenRows = restored ? this.#historyEnd() : -Infinity;
  }

  output(bytes: Uint8Array): void {
    this.#append(encode('output', bytes));
  }

  resize(size: Size): void {
    this.#append(encode('resize', size));
    if (this.#open) this.#open.resized = true;
  }

  /** Makes sure that the files hold what the screen shows, also after a failure or if one was tampered with. */
  sync(): void {
    this.#attempt(() => {
      const open = this.#open;
      const size = open && ifPresent(() => statSync(pathOf(this.folder, open.file)))?.size;
      if (open && size !== open.file.bytes) this.#stop(open.firstRow);
      if (!this.#open) this.#begin();
    });
  }

  close(): void {
    this.sync();
    this.#stop(this.#historyEnd());
  }

  #append(parts: Uint8Array[]): void {
    if (!this.#open && performance.now() < this.#retryAt) return;
    this.#attempt(() => {
      let open = this.#open ?? this.#begin();
      if (open.file.bytes >= open.fullAt) open = this.#rotate(open);
      open.file.bytes += writeAll(open.fd, parts);
    });
  }

  #attempt(write: () => void): void {
    try {
      write();
      this.#retryAt = 0;
    } catch (error) {
      if (this.#retryAt === 0) this.report(error);
      this.#retryAt = performance.now() + RETRY_MS;
      this.#stop(this.#historyEnd());
    }
  }

  #stop(writtenRows: number): void {
    if (!this.#open) return;
    const { fd } = this.#open;
    this.#open = undefined;
    this.#writtenRows = writtenRows;
    closeSync(fd);
  }

  /** The count of scrolled rows, less those of a wrapped line that still reaches into the screen. */
  #historyEnd(): number {
    const { main, scrolled } = this.screen.emulator;
    let row = main.ybase;
    while (row > 0 && main.lines.get(row).isWrapped) row--;
    return scrolled - (main.ybase - row);
  }

  /** Starts a segment. Its snapshot brings along the scrollback that no file has yet. */
  #begin(): Open {
    const { screen } = this;
    const { main, scrolled, scrolledLines } = screen.emulator;
    const history = Math.min(scrolled - this.#writtenRows, main.ybase);
    const gap = scrolled - this.#writtenRows > main.ybase;
    const head = { format: VERSION, size: screen.size, firstLine: this.#lineOffset + scrolledLines, gap };
    const start = Buffer.concat([screen.snapshot({ history }), screen.pending()]);
    const file: Kept = { number: ++this.#number, type: 'segment', head, bytes: 0 };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const fd = this.#openWith(file, [...encode('head', head), ...encode('output', start)]);
    this.#kept.push(file);
    const fullAt = file.bytes + this.limits.segmentBytes;
    this.#open = { file, fd, fullAt, firstRow: scrolled - history, resized: false };
    return this.#open;
  }

  #openWith(file: Kept, parts: Uint8Array[]): number {
    const fd = openSync(pathOf(this.folder, file), 'a', 0o600);
    try {
      file.bytes += writeAll(fd, parts);
      return fd;
    } catch (error) {
      closeSync(fd);
      if (file.bytes === 0) rmSync(pathOf(this.folder, file));
      // Nothing may follow an entry that was cut short.
      else file.bytes = Math.max(file.bytes, this.limits.segmentBytes);
      throw error;
    }
  }

  #rotate(old: Open): Open {
    const end = this.#historyEnd();
    this.#stop(end);
    const open = this.#begin();
    // A spinner fills segments and scrolls little. Those few lines are still in the scrollback, as text.
    const { main, scrolled } = this.screen.emulator;
    const [from, to] = [old.firstRow - scrolled + main.ybase, end - scrolled + main.ybase];
    if (from >= 0 && !old.resized && !old.file.head.gap)
      this.#digest(old.file, joinWrapped(rowsOf(main, from, to)));
    this.#trim(open.file);
    return open;
  }

  /** Replaces the last segment but one with its lines. */
  #digest(segment: Kept, lines: string[]): void {
    const index = this.#kept.indexOf(segment);
    const before = this.#kept[index - 1];
    const hasRoom = before?.type === 'digest' && before.bytes < this.limits.segmentBytes;
    const digest: Kept = hasRoom ? before : { ...segment, type: 'digest', bytes: 0 };
    if (lines.length > 0) {
      const head = hasRoom ? [] : encode('head', digest.head);
      closeSync(this.#openWith(digest, [...head, ...encode('lines', { segment: segment.number, lines })]));
    }
    this.#kept.splice(index, 1, ...(hasRoom || lines.length === 0 ? [] : [digest]));
    rmSync(pathOf(this.folder, segment), { force: true });
  }

  #trim(newest: Kept): void {
    for (;;) {
      const [oldest, next] = this.#kept;
      if (!oldest || !next) return;
      const bytes = this.#kept.reduce((sum, file) => sum + file.bytes, 0);
      if (newest.head.firstLine - next.head.firstLine < this.limits.lines && bytes <= this.limits.bytes)
        return;
      rmSync(pathOf(this.folder, oldest), { force: true });
      this.#kept.shift();
    }
  }
}
