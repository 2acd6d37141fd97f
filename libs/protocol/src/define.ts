import * as z from 'zod';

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

/** Wording for a limit whose schema has none of its own. Zod's is written for programmers. */
export const plainLimits: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined;
  const [side, limit] = issue.code === 'too_small' ? ['least', issue.minimum] : ['most', issue.maximum];
  const unit = { string: ' characters', array: ' items' }[issue.origin as string] ?? '';
  if (unit && side === 'least' && limit === 1) return 'must not be empty';
  return issue.inclusive ? `must be at ${side} ${limit.toLocaleString('en')}${unit}` : undefined;
};

/** One line that says what is wrong with a value and where. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}
