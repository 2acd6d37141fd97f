/** Arguments and flags that mean the same in every command. */
import { DURATION, toMilliseconds } from '@muster/config/setting-types';
import { MusterError } from '@muster/protocol/errors';
import { Args, Flags } from './oclif.ts';

/** Node's timers overflow after 24 days. */
const LONGEST_MS = 2 ** 31 - 1;

export const json = Flags.boolean({ summary: 'Print JSON', default: false });

export const session = Args.string({ description: "A session's name or id", required: true });

export const sessions = Args.string({
  description: "Sessions' names or ids",
  required: true,
  multiple: true,
});

/** In milliseconds. */
export const duration = Flags.custom<number>({
  helpValue: '30s',
  async parse(text) {
    const milliseconds = toMilliseconds(text);
    if (Number.isNaN(milliseconds)) throw new MusterError('usage', `"${text}" is not ${DURATION}.`);
    return Math.min(milliseconds, LONGEST_MS);
  },
});

/** As an ISO time. */
export const moment = Flags.custom<string>({
  helpValue: '2h|TIME',
  async parse(text) {
    const time = new Date(/^\d{4}-\d\d-\d\d/.test(text) ? text : Date.now() - toMilliseconds(text));
    if (Number.isNaN(time.getTime()))
      throw new MusterError('usage', `"${text}" is neither a date such as 2026-03-01 nor ${DURATION}.`);
    return time.toISOString();
  },
});

export const setting = Args.string({ description: "A setting's dotted name", required: true });

export const occupant = Flags.string({
  summary: "Refuse unless the session's `occupant` in `muster ls --json` is still this",
  helpValue: 'TOKEN',
});
