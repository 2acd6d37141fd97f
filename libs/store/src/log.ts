import { appendFileSync, renameSync, statSync } from 'node:fs';

/** Past this a log moves to `<name>.1`, over the one before. */
const MAX_LOG_BYTES = 2 << 20;

/** Facts beside the message. Never a prompt, an environment or a credential. */
type Facts = Record<string, unknown>;
type Write = (message: string, facts?: Facts) => void;

export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}

export interface LogLine extends Facts {
  time: string;
  level: keyof Log;
  service: string;
  pid: number;
  message: string;
}

export function rotate(path: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
}

/** JSON lines. The file is opened for each one, since several processes may share it and any may rotate it. */
export function openLog(path: string, service: string): Log {
  const writer =
    (level: keyof Log): Write =>
    (message, facts) => {
      const time = new Date().toISOString();
      const line: LogLine = { time, level, service, pid: process.pid, message, ...facts };
      const text = JSON.stringify(line, (_, value: unknown) =>
        value instanceof Error ? value.stack : value,
      );
      try {
        rotate(path);
        appendFileSync(path, `${text}\n`, { mode: 0o600 });
      } catch {
        // A full disk must not stop a service, and there is nowhere left to say so.
      }
    };
  return { info: writer('info'), warn: writer('warn'), error: writer('error') };
}
