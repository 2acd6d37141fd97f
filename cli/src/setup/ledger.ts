/** All that Muster has added to files outside its home, so that it can take out just that. */
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Home } from '@muster/config/home';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { writeAtomic } from '@muster/store/atomic';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import { ifPresent, namesIn } from '@muster/system/files';
import { withLock } from '@muster/system/lock';
import * as z from 'zod';
import { type Addition, type Editor, Made, pageEditor } from './editor.ts';
import { jsonEditor } from './json-editor.ts';
import { tomlEditor } from './toml-editor.ts';

const Entry = Made.extend({
  part: z.enum(['mcp', 'skills', 'hook']),
  file: z.string(),
  /** The file was not there before. */
  created: z.boolean(),
});
export type Entry = z.infer<typeof Entry>;
export type Change = Addition & Pick<Entry, 'part' | 'file'>;

const Contents = z.object({
  entries: z.array(Entry),
  /** Those that Muster made. They go once they are empty. */
  folders: z.array(z.string()),
});
type Contents = z.infer<typeof Contents>;
const FORMAT = defineFormat(Contents);

const EDITORS: Record<Addition['format'], Editor> = {
  json: jsonEditor,
  jsonc: jsonEditor,
  toml: tomlEditor,
  page: pageEditor,
};

const pathIn = (home: Home): string => home.data('setup', 'ledger.json');
const read = (home: Home): Contents => readJson(pathIn(home), FORMAT) ?? { entries: [], folders: [] };

export const entriesOf = (home: Home): Entry[] => read(home).entries;

function locked<T>(
  home: Home,
  work: (ledger: Contents, save: () => Promise<void>) => Promise<T>,
): Promise<T> {
  home.create();
  const busy = new MusterError('timeout', 'Another command is setting Muster up. Try again.');
  return withLock(home.lock('setup'), { timeoutMs: 10_000, busy }, () => {
    const ledger = read(home);
    return work(ledger, () => writeJson(pathIn(home), FORMAT, ledger));
  });
}

async function naming<T>(file: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    const cause = messageOf(error).replace(/^(E[A-Z]+: [^,]*).*/, '$1');
    throw new MusterError('failed', `${file} was left as it is: ${cause}. Mend it, then try again.`);
  });
}

/** With its byte-order mark, and only if it can be written back as it was. */
function textOf(file: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(file));
  if (!bytes && ifPresent(() => lstatSync(file))) throw new Error('it is a link to nothing');
  if (bytes && !Buffer.from(bytes.toString()).equals(bytes)) throw new Error('it is not UTF-8 text');
  return bytes?.toString();
}

/** A link stays a link, and the file keeps its mode. */
async function replace(file: string, text: string): Promise<void> {
  const target = ifPresent(() => realpathSync(file));
  if (!target) return writeAtomic(file, text);
  accessSync(target, constants.W_OK);
  const { mode } = statSync(target);
  await writeAtomic(target, text);
  chmodSync(target, mode);
}

const missingFolders = (folder: string): string[] =>
  existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];

/** Notes which folders are about to be made, up to and with this one. */
export function willMake(home: Home, folder: string): Promise<void> {
  return locked(home, (ledger, save) => {
    ledger.folders.push(...missingFolders(folder));
    return save();
  });
}

export async function removeEmptyFolders(home: Home): Promise<void> {
  if (read(home).folders.length === 0) return;
  await locked(home, (ledger, save) => {
    for (const folder of ledger.folders.toSorted().toReversed())
      if (namesIn(folder).length === 0) ifPresent(() => rmdirSync(folder));
    ledger.folders = ledger.folders.filter((folder) => existsSync(folder));
    return save();
  });
}

/** `theirs`: the user has something of their own in that place, which stays. */
export function add(home: Home, change: Change): Promise<'added' | 'present' | 'theirs'> {
  const { file, part } = change;
  const editor = EDITORS[change.format];
  return locked(home, (ledger, save) =>
    naming(file, async () => {
      const before = textOf(file);
      if (editor.find(before ?? '', change) === 'present') return 'present';
      const older = ledger.entries.find((entry) => entry.file === file && entry.part === part);
      const isUpdate = older && editor.find(before ?? '', older) === 'present';
      const text = isUpdate ? editor.remove(before ?? '', older) : (before ?? '');
      if (editor.find(text, change) === 'other') return 'theirs';

      const { at, ...made } = editor.add(text, change);
      const created = isUpdate ? older.created : before === undefined;
      ledger.entries = [
        ...ledger.entries.filter((entry) => entry !== older),
        { ...change, ...made, created },
      ];
      ledger.folders.push(...missingFolders(dirname(file)));
      // In this order, a crash leaves nothing that is not on record.
      await save();
      await replace(file, text.slice(0, at) + made.inserted + text.slice(at));
      return 'added';
    }),
  );
}

/** `other`: the user has changed it since, so it is theirs now. */
export function stateOf(entry: Entry): Promise<'absent' | 'present' | 'other'> {
  return naming(entry.file, async () => EDITORS[entry.format].find(textOf(entry.file) ?? '', entry));
}

/** Takes an addition out if it is as Muster wrote it, and forgets it. */
export function remove(home: Home, entry: Entry): Promise<void> {
  const { file, part, format, created } = entry;
  return locked(home, async (ledger, save) => {
    if ((await stateOf(entry)) === 'present')
      await naming(file, async () => {
        const rest = EDITORS[format].remove(textOf(file) ?? '', entry);
        if (created && !rest.trim()) rmSync(file);
        else await replace(file, rest);
      });
    ledger.entries = ledger.entries.filter((each) => each.file !== file || each.part !== part);
    await save();
  });
}
