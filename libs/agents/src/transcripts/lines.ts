/** Reads a file of JSON lines from either end, a piece at a time, while another program appends to it. */
import { constants, type FileHandle, open } from 'node:fs/promises';
import { isErrno } from '@muster/protocol/errors';

/** Other work gets a turn after each piece. */
const PIECE_BYTES = 256 << 10;
/** A longer line holds images or a tool's output, and is passed over without being kept. */
export const MAX_LINE_BYTES = 16 << 20;
const NEWLINE = 0x0a;

export interface Line {
  /** Undefined for a line that is not JSON, or too long. */
  record: unknown;
  /** The offset of the next line. */
  end: number;
}

const decoder = new TextDecoder();

/** The parts of one line, for as long as they fit. */
class Parts {
  #parts: Buffer[] = [];
  #bytes = 0;

  add(part: Buffer, where: 'push' | 'unshift'): void {
    this.#bytes += part.length;
    if (this.#bytes > MAX_LINE_BYTES) this.#parts = [];
    else this.#parts[where](part);
  }

  take(): unknown {
    const text = decoder.decode(Buffer.concat(this.#parts));
    [this.#parts, this.#bytes] = [[], 0];
    try {
      return text ? JSON.parse(text) : undefined;
    } catch {
      return undefined;
    }
  }
}

async function* opened(path: string, read: (file: FileHandle) => AsyncGenerator<Line>): AsyncGenerator<Line> {
  // A task can put a pipe in its transcript's place, which a plain open would wait on for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error: unknown) => {
    if (!isErrno(error, 'ENOENT', 'ENOTDIR')) throw error;
  });
  try {
    if (file) yield* read(file);
  } finally {
    await file?.close();
  }
}

async function pieceOf(file: FileHandle, from: number, to: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(to - from), 0, to - from, from);
  return buffer.subarray(0, bytesRead);
}

/** The lines from an offset on. The last is left for later while it is half written. */
export function linesFrom(path: string, start: number): AsyncGenerator<Line> {
  return opened(path, async function* (file) {
    const { size } = await file.stat();
    const line = new Parts();
    for (let offset = start; offset < size; offset += PIECE_BYTES) {
      const piece = await pieceOf(file, offset, Math.min(size, offset + PIECE_BYTES));
      let from = 0;
      for (let at; (at = piece.indexOf(NEWLINE, from)) >= 0; from = at + 1) {
        line.add(piece.subarray(from, at), 'push');
        yield { record: line.take(), end: offset + at + 1 };
      }
      line.add(piece.subarray(from), 'push');
    }
    // A part of an object is never JSON, so this one lacks only its newline.
    const record = line.take();
    if (record instanceof Object) yield { record, end: size };
  });
}

/** The lines, last first. */
export function linesBackwards(path: string): AsyncGenerator<Line> {
  return opened(path, async function* (file) {
    let { size: end } = await file.stat();
    const line = new Parts();
    for (let offset = end; offset > 0; offset -= PIECE_BYTES) {
      const from = Math.max(0, offset - PIECE_BYTES);
      let piece = await pieceOf(file, from, offset);
      for (let at; (at = piece.lastIndexOf(NEWLINE)) >= 0; piece = piece.subarray(0, at)) {
        line.add(piece.subarray(at + 1), 'unshift');
        yield { record: line.take(), end };
        end = from + at + 1;
      }
      line.add(piece, 'unshift');
    }
    yield { record: line.take(), end };
  });
}
