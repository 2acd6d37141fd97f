import { Environment, Id, Time } from '@muster/protocol/define';
import { Program } from '@muster/protocol/sessions';
import { Size } from '@muster/protocol/terminal';
import { defineFormat } from '@muster/store/format';
import { z } from 'zod';

/** What is kept of a session. Its state and its process come from the services that own them. */
export const SessionRecord = z.object({
  id: Id,
  name: z.string(),
  /** Without its first prompt. */
  program: Program,
  /** The program's name, for listings. */
  label: z.string(),
  cwd: z.string(),
  /** Only what the user added. The caller's own environment is never stored. */
  env: Environment,
  size: Size,
  created: Time,
});
export type SessionRecord = z.infer<typeof SessionRecord>;

export const RECORD_FORMAT = defineFormat(SessionRecord);
