import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { type Addition, type Editor, newlineOf } from './editor.ts';

type Table = Record<string, unknown>;

function tableIn(text: string, { keys }: Addition): Table | undefined {
  try {
    const all: Table = parse(text.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' });
    return keys.reduce<Table | undefined>((table, key) => table?.[key] as Table | undefined, all);
  } catch (error) {
    throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
  }
}

const line = ([key, value]: [string, unknown]): string =>
  typeof value === 'object' && !Array.isArray(value)
    ? `${key} = { ${Object.entries(value ?? {})
        .map(line)
        .join(', ')} }`
    : stringify({ [key]: value }).trim();

/** Adds one table at the end. */
export const tomlEditor: Editor = {
  find(text, addition) {
    const table = tableIn(text, addition);
    if (!table) return 'absent';
    // Codex notes the tools that the user has allowed in the same table.
    const same = Object.entries(addition.value as Table).every(([key, value]) =>
      isDeepStrictEqual(structuredClone(table[key]), value),
    );
    return same ? 'present' : 'other';
  },

  add(text, addition) {
    const lines = [`[${addition.keys.join('.')}]`, ...Object.entries(addition.value as Table).map(line), ''];
    const inserted = (text ? ['', ...lines] : lines).join(newlineOf(text));
    try {
      tableIn(text + inserted, addition);
    } catch {
      throw new Error(`"${addition.keys[0]}" is written in a form that takes no further table`);
    }
    return { at: text.length, inserted, found: 0 };
  },

  remove(text, made) {
    // Its tables, each up to the next heading, but for the comments that lead up to that.
    const tables = String.raw`^\[${made.keys.join(String.raw`\.`)}[.\]].*\r?\n?(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#[].*\r?\n?)*`;
    const [before = '', after] = text.split(made.inserted);
    // If the file had no last newline, a heading that was added later would join that line.
    const joins = /[^\n]$/.test(before) && /^[^\r\n]/.test(after ?? '');
    const exact = after !== undefined && !joins && /^\s*(\[|$)/.test(after);
    const rest = (exact ? text.replace(made.inserted, '') : text).replace(new RegExp(tables, 'gm'), '');
    if (tableIn(rest, made)) throw new Error(`[${made.keys.join('.')}] has been rewritten`);
    return rest;
  },
};
