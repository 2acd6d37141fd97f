import { z } from 'zod';

/** A request and its reply. Messages change only by addition, and unknown fields are ignored. */
export interface Operation {
  summary: string;
  input: z.ZodType;
  output: z.ZodType;
}

/** Something that happened, or one record of a view. */
export interface Message {
  summary: string;
  schema: z.ZodType;
}

/** Ids become subject tokens, keys and file names, so they are plain. */
export const Id = z.string().regex(/^[a-z0-9]{1,32}$/, 'must be up to 32 lower-case letters and digits');
export const Time = z.iso.datetime();
export const Path = z.string().min(1).max(4096);
export const Nothing = z.object({});

/** An argument or a variable: the system cannot pass a NUL. */
export const Argument = z.string().regex(/^[^\0]*$/, 'must not hold a NUL character');
export const Environment = z.record(Argument, Argument);

/** One line that says what is wrong with a value and where. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}
