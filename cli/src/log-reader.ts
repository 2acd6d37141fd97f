import { readFileSync, statSync } from 'node:fs';
import { crashFile } from '@muster/bus/revive';
import type { Home } from '@muster/config/home';
import type { LogLine } from '@muster/store/log';
import { ifPresent } from '@muster/system/files';

/** A line that is not one of ours is what the runtime or nats-server printed by itself. */
function parse(text: string, service: string, written: Date): LogLine {
  try {
    const line = JSON.parse(text) as LogLine;
    if (line.time && line.level && line.service) return line;
  } catch {
    // It is shown as it is.
  }
  return {
    time: written.toISOString(),
    level: service === 'bus' ? 'info' : 'error',
    service,
    pid: 0,
    message: text,
  };
}

/** Reads services' logs together, and each line once. */
export class LogReader {
  /** By inode, which a file keeps when it is rotated. */
  private readonly offsets = new Map<string, number>();

  constructor(
    private readonly home: Home,
    private readonly services: string[],
  ) {}

  /** The lines written since the last call, oldest first. */
  next(): LogLine[] {
    const lines = this.services.flatMap((service) => {
      const paths = [`${this.home.log(service)}.1`, this.home.log(service), crashFile(this.home, service)];
      return paths.flatMap((path) => ifPresent(() => this.unread(path, service)) ?? []);
    });
    return lines.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  }

  private unread(path: string, service: string): LogLine[] {
    const { ino, birthtimeMs, size, mtime } = statSync(path);
    const file = `${ino}:${birthtimeMs}`;
    const offset = this.offsets.get(file) ?? 0;
    if (size <= offset) return [];
    const bytes = readFileSync(path);
    const end = bytes.lastIndexOf('\n') + 1;
    this.offsets.set(file, end);
    const texts = bytes.toString('utf8', offset, end).split('\n').filter(Boolean);
    return texts.map((text) => parse(text, service, mtime));
  }
}
