/**
 * node-pty's addon, used without its JavaScript side: that loses a program's last output, spins on a
 * full input buffer, and cannot take over a descriptor from another process.
 */
import { join } from 'node:path';
import type { Size } from '@muster/protocol/terminal';
import * as nodePty from 'node-pty';
import type { Invocation } from './wrapper.ts';

interface Addon {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helper: string,
    onExit: () => void,
  ): { fd: number; pid: number };
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

const addon = (nodePty as unknown as { native: Addon }).native;
const SAME_USER = -1;

/** Starts `file` as the leader of a new terminal. The child inherits no other descriptor. */
export function forkInTerminal(
  file: string,
  { args, env }: Invocation,
  { cwd, size }: { cwd: string; size: Size },
  onExit: () => void,
): { fd: number; pid: number } {
  // Only macOS runs the helper. The build keeps it beside the bundles.
  const helper = join(import.meta.dirname, `node-pty/prebuilds/darwin-${process.arch}/spawn-helper`);
  return addon.fork(file, args, env, cwd, size.cols, size.rows, SAME_USER, SAME_USER, true, helper, onExit);
}

export function resizeTerminal(fd: number, { cols, rows }: Size): void {
  addon.resize(fd, cols, rows, 0, 0);
}
