import { randomBytes } from 'node:crypto';
import type { Address } from '@muster/bus/address';
import type { Context } from '@muster/bus/context';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import * as z from 'zod';

const NAME = 'credentials';
const PASSWORDS = defineFormat(z.object({ full: z.string().min(1), observer: z.string().min(1) }));

/** It starts with a letter, since the server reads a leading digit as a number. */
const newPassword = (): string => `p${randomBytes(24).toString('hex')}`;

/** Made once and kept, so that an observer's password outlasts restarts. */
export async function readCredentials({ home, log }: Context): Promise<Address['passwords']> {
  const store = new Records(home.data('supervisor'), PASSWORDS);
  const kept = (await store.load(log)).get(NAME);
  if (kept) return kept;
  const made = { full: newPassword(), observer: newPassword() };
  await store.save(NAME, made);
  return made;
}
