/** Notifications on macOS. Only terminal-notifier can follow a click or take one down. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Context } from '@muster/bus/context';
import type { Dispatch } from '@muster/protocol/notify';
import { shellLine } from '@muster/protocol/text';
import { which } from '@muster/system/files';
import { appleScript, opener, targetOf } from './click.ts';

const TIMEOUT_MS = 10_000;

/** terminal-notifier reads a value that starts with `-`, a bracket or a quote as something other than text. */
const literal = (text: string): string => text.replace(/^[^\p{L}\p{N}]/u, '\\$&');

/** Nothing for a dispatch that changes nothing on the desktop. */
export function macCommand(dispatch: Dispatch, click: string[], hasNotifier: boolean): string[] | undefined {
  const { action, message, standing } = dispatch;
  const [title, body] = dispatch.body ? [dispatch.title, dispatch.body] : ['Muster', dispatch.title];
  const group = `muster-${message}`;
  if (action === 'withdraw')
    return hasNotifier && standing === 0 ? ['terminal-notifier', '-remove', group] : undefined;
  if (!hasNotifier)
    return appleScript('display notification (item 2 of argv) with title (item 1 of argv)', title, body);
  const options = {
    title: literal(title),
    message: literal(body),
    group,
    execute: `exec ${shellLine(click)}`,
  };
  return ['terminal-notifier', ...Object.entries(options).flatMap(([name, value]) => [`-${name}`, value])];
}

export async function showOnMac({ home, settings }: Context, dispatch: Dispatch): Promise<void> {
  const click = opener(home, targetOf(dispatch), settings()['notify.open-with']);
  const [program, ...args] =
    macCommand(dispatch, click, !!which('terminal-notifier', process.env.PATH)) ?? [];
  if (!program) return;
  // The error's own message repeats the arguments, and would put the alert's text in the log.
  await promisify(execFile)(program, args, { timeout: TIMEOUT_MS }).catch(
    ({ code }: NodeJS.ErrnoException) => {
      throw new Error(
        `${program} failed (${code ?? 'no answer'}). Allow its notifications in System Settings.`,
      );
    },
  );
}
