/** Finding what Muster has written outside its home, and taking it away. */
import { existsSync } from 'node:fs';
import { extensionFolder, hasExtension, removeExtension } from '@muster/agents/hooks/gemini';
import type { Home } from '@muster/config/home';
import { messageOf } from '@muster/protocol/errors';
import { autostartFor, isOurs, removeAutostart } from '../autostart.ts';
import type { Cli } from '../command.ts';
import { note } from '../output/print.ts';
import { shortPath } from '../output/session.ts';
import { entriesOf, type Entry, remove, removeEmptyFolders, stateOf } from './ledger.ts';

export interface Removal {
  part: Entry['part'] | 'gemini' | 'autostart' | 'telegram';
  /** A file or a folder, or `keyring`. */
  place: string;
  /** `gone` is not there any more, `changed` stays as the user's, and `problem` says why it cannot be touched. */
  state: 'present' | 'gone' | 'changed' | 'problem';
  problem?: string;
  run(): Promise<unknown>;
}

const WHAT: Record<Removal['part'], string> = {
  mcp: 'the MCP server in',
  skills: 'the skill',
  hook: 'the hook in',
  gemini: "Gemini CLI's extension",
  autostart: 'the start at login,',
  telegram: "the Telegram bot's pairing, the files that it received, and its token in the",
};
const STATES = { present: 'present', absent: 'gone', other: 'changed' } as const;

export const describeRemoval = ({ part, place }: Removal): string => `${WHAT[part]} ${shortPath(place)}`;

export function additions(home: Home, only?: Entry['part']): Promise<Removal[]> {
  const entries = entriesOf(home).filter(({ part }) => part === (only ?? part));
  return Promise.all(
    entries.map(async (entry) => ({
      part: entry.part,
      place: entry.file,
      ...(await stateOf(entry).then(
        (found) => ({ state: STATES[found] }),
        (error: unknown) => ({ state: 'problem' as const, problem: messageOf(error) }),
      )),
      run: () => remove(home, entry),
    })),
  );
}

export function extension(): Removal[] {
  const run = async (): Promise<boolean> => removeExtension(process.env);
  return hasExtension(process.env)
    ? [{ part: 'gemini', place: extensionFolder(process.env), state: 'present', run }]
    : [];
}

export function autostart(): Removal[] {
  const unit = autostartFor(process.platform);
  const run = (): Promise<void> => removeAutostart(unit);
  return isOurs(unit) ? [{ part: 'autostart', place: unit.file, state: 'present', run }] : [];
}

/** A token in a file is in the home, and stays with the rest of it. */
export async function keyring({ home, connect }: Cli): Promise<Removal[]> {
  if (!existsSync(home.data('telegram'))) return [];
  const bus = await connect();
  const { tokenIn } = await bus.call('telegram.status', {}, { repeatable: true });
  const run = (): Promise<unknown> => bus.call('telegram.unpair', {}, { timeoutMs: 60_000 });
  return tokenIn === 'keyring' ? [{ part: 'telegram', place: 'keyring', state: 'present', run }] : [];
}

/** Says what stays, and why. */
export function noteKept({ state, problem, place }: Removal): void {
  if (problem) note(problem);
  if (state === 'changed') note(`Muster's part of ${shortPath(place)} has been changed since, so it stays.`);
}

/** Goes on past a failure, and gives the exit code. */
export async function carryOut(home: Home, removals: Removal[]): Promise<number> {
  if (!removals.some(({ state }) => state !== 'gone')) note('There is nothing to remove.');
  for (const removal of removals) {
    if (!removal.problem)
      await removal
        .run()
        .catch((error: unknown) => Object.assign(removal, { state: 'problem', problem: messageOf(error) }));
    if (removal.state === 'present') note(`Removed ${describeRemoval(removal)}.`);
    else noteKept(removal);
  }
  await removeEmptyFolders(home);
  return removals.some(({ problem }) => problem) ? 1 : 0;
}
