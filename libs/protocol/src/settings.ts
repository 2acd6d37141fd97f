/** The settings, for a face that cannot read their file. */
import * as z from 'zod';
import { Nothing, type Operation } from './define.ts';

const Value = z.union([z.string(), z.number(), z.boolean()]);

/** A name with capitals in it stands for a family, such as `budgets.AGENT.runs`. */
export const ListedSetting = z.object({
  name: z.string(),
  value: Value,
  default: Value,
  /** What a value must be, in words. */
  type: z.string(),
  help: z.string(),
});
export type ListedSetting = z.infer<typeof ListedSetting>;

export const settingOperations = {
  'web.settings': {
    summary: 'What `muster config list` shows',
    input: Nothing,
    output: z.array(ListedSetting),
  },
  'web.set': {
    summary: 'Change a setting, or with null go back to its default',
    input: z.object({ name: z.string().max(4096), text: z.string().max(65_536).nullable() }),
    output: z.object({ value: Value }),
  },
} satisfies Record<string, Operation>;
