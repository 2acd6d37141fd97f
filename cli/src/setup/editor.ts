/** What an addition to one of the user's files is. It only ever inserts text, so taking it out restores every byte. */
import * as z from 'zod';

export const Addition = z.object({
  /** A `page` is a whole file. `jsonc` allows comments. */
  format: z.enum(['json', 'jsonc', 'toml', 'page']),
  /** The keys that lead to it. With `list`, they lead to a list that it joins. */
  keys: z.array(z.string()),
  list: z.boolean().optional(),
  value: z.unknown(),
});
export type Addition = z.infer<typeof Addition>;

export const Made = Addition.extend({
  inserted: z.string(),
  /** How many of the keys were there before. In an empty file, -1. */
  found: z.int(),
});
export type Made = z.infer<typeof Made>;

/** Each method throws when the text is not of this format. */
export interface Editor {
  /** `other` is something else in its place. */
  find(text: string, addition: Addition): 'absent' | 'present' | 'other';
  add(text: string, addition: Addition): Pick<Made, 'inserted' | 'found'> & { at: number };
  /** For a file that has been rewritten since, too. */
  remove(text: string, made: Made): string;
}

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export const pageEditor: Editor = {
  find: (text, { value }) => (text === value ? 'present' : text ? 'other' : 'absent'),
  add: (_, { value }) => ({ at: 0, inserted: String(value), found: 0 }),
  remove: () => '',
};
