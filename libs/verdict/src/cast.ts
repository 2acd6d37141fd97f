/** Recordings: asciicast v2, with the agent's id in the header and two more kinds of event. */
import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { describeIssue } from '@muster/protocol/define';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { Size } from '@muster/protocol/terminal';
import * as z from 'zod';

/** Hours of a busy agent. A larger recording is refused. */
const MAX_BYTES = 256 << 20;

const Header = z.object({
  version: z.literal(2),
  width: Size.shape.cols,
  height: Size.shape.rows,
  agent: z.string().nullish(),
  /** Seconds since 1970 at the start. */
  timestamp: z.number().min(0).max(1e11).optional(),
  duration: z.number().min(0).max(1e9).optional(),
});

/** Seconds, kind and text. The kinds: `o` output, `i` input, `r` resize, `h` hook, `x` exit, `m` marker. */
const CastEvent = z.tuple([z.number().min(0).max(1e9), z.string(), z.coerce.string()]);
export type CastEvent = z.infer<typeof CastEvent>;

export interface Cast {
  header: z.infer<typeof Header>;
  events: CastEvent[];
}

/** Reads a `.cast` file, gzipped or not. */
export async function readCast(file: string): Promise<Cast> {
  try {
    const bytes = await readFile(file);
    const gzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return parseCast(
      new TextDecoder().decode(gzipped ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes),
    );
  } catch (error) {
    throw new MusterError(
      'failed',
      `Cannot read ${file}: ${messageOf(error)}. Give a recording as "muster record" writes it.`,
    );
  }
}

function parseCast(text: string): Cast {
  const [first, ...rest] = text.split('\n').flatMap((line, index) => (line.trim() ? [{ line, index }] : []));
  if (!first) throw new Error('it is empty');
  return { header: parseLine(Header, first), events: rest.map((each) => parseLine(CastEvent, each)) };
}

function parseLine<T>(schema: z.ZodType<T>, { line, index }: { line: string; index: number }): T {
  const parsed = schema.safeParse(parseJson(line));
  if (parsed.success) return parsed.data;
  throw new Error(`line ${index + 1} is not asciicast v2 (${describeIssue(parsed.error)})`);
}

/** Undefined for what is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
