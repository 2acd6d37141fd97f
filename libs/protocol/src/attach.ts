/** How a viewer joins a terminal. What they then say to each other is in `wire.ts`. */
import * as z from 'zod';
import { Argument, Id, Nothing, type Operation } from './define.ts';
import { Size } from './terminal.ts';

/** A viewer's window. It is sent again whenever it changes. */
export const Viewport = z.object({
  size: Size,
  /** Plain text for the last row, whenever the viewer is painted frames. */
  caption: z.string().max(1000).default(''),
  /** Paint frames even at the terminal's own size, so that the caption shows. */
  framed: z.boolean().default(false),
});
export type Viewport = z.infer<typeof Viewport>;

/** What a viewer's terminal said about itself, for programs that ask. */
export const Appearance = z.object({
  /** By what a program would ask for: `10`, `11`, `12`, or `4;1` in the palette. */
  colors: z.record(z.string().regex(/^(1[012]|4;\d{1,3})$/), z.string().regex(/^rgb:[\da-f/]{5,14}$/i)),
  /** In pixels. */
  cell: z.object({ width: z.int().min(1).max(1000), height: z.int().min(1).max(1000) }).optional(),
});
export type Appearance = z.infer<typeof Appearance>;

/** Where a viewer stands. */
export interface Standing {
  /** It holds the write token, and so sets the size. */
  writer: boolean;
  /** The terminal's size. */
  size: Size;
}

export interface Ending {
  exitCode: number | null;
  /** The viewer was given the program's own output to the end, not frames. */
  exact: boolean;
}

export const attachOperations = {
  'terminal.attach': {
    summary:
      "Join a terminal as a viewer. Subscribe to the viewer's subjects first: the snapshot comes there",
    input: z.object({
      id: Id,
      /** Chosen at random by the viewer, and never used for a second attach. */
      viewer: Id,
      viewport: Viewport,
      /** It can never type or set the size. */
      watch: z.boolean().default(false),
      /** Take the write token if nobody holds it. */
      claim: z.boolean().default(true),
      /** Rows of scrollback to send before the screen. */
      history: z.int().min(0).default(0),
      /** The viewer's `SSH_AUTH_SOCK`. */
      sshAuthSock: Argument.max(4096).optional(),
    }),
    output: Nothing,
  },
} satisfies Record<string, Operation>;
