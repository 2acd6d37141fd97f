import * as z from 'zod';
import { Id, type Operation } from './define.ts';
import { Size } from './terminal.ts';

export const recordOperations = {
  'terminal.tap': {
    summary:
      'Take what has passed through a terminal since the last call, waiting a few seconds for more. The first call gives a snapshot',
    input: z.object({
      id: Id,
      /** Chosen at random by the caller. */
      tap: Id,
      /** Set on the first call only. With `keys`, what is typed is included. */
      open: z.object({ keys: z.boolean() }).optional(),
    }),
    output: z.object({
      size: Size,
      /** Milliseconds since 1970, an asciicast kind (`o`, `i`, `r` or `x`), and the text. */
      events: z.array(z.tuple([z.number(), z.string(), z.string()])),
    }),
  },
} satisfies Record<string, Operation>;
