/** What an agent is asked outside the sandbox, with the user's own login and away from any repository. */
import { stripVTControlCharacters } from 'node:util';
import type { UsageWindow } from '@muster/protocol/usage';
import { execa } from 'execa';
import * as z from 'zod';
import { askCodexServer, type Question } from '../codex-server.ts';
import { EpochSeconds } from '../transcripts/format.ts';
import type { HeadlessRules } from './rules.ts';

const MAX_LIST_BYTES = 1 << 20;

const Models = z.object({ data: z.array(z.object({ id: z.string() })) });
const Window = z
  .object({ usedPercent: z.number(), windowDurationMins: z.number(), resetsAt: EpochSeconds.nullish() })
  .nullish()
  .catch(null);
const Limits = z.object({ rateLimits: z.object({ primary: Window, secondary: Window }) });

/** None, if it cannot say. */
export async function askModels({ models }: HeadlessRules, question: Question): Promise<string[]> {
  if (Array.isArray(models)) return models;
  if (models === 'codex')
    return (
      Models.safeParse(await askCodexServer(question, 'model/list', {})).data?.data.map(({ id }) => id) ?? []
    );

  const { start, env, cwd, timeoutMs: timeout } = question;
  const [program = '', ...args] = start;
  const options = { env, cwd, timeout, extendEnv: false, maxBuffer: MAX_LIST_BYTES, reject: false };
  const { stdout, failed } = await execa(program, [...args, ...models.args], { ...options, stdin: 'ignore' });
  // A line is a name, alone or before a dash and a description.
  return failed ? [] : (stripVTControlCharacters(stdout).match(/^\w[\w.:/@-]*(?=$| - )/gm) ?? []);
}

export async function askWindows(question: Question): Promise<UsageWindow[]> {
  const limits = Limits.safeParse(await askCodexServer(question, 'account/rateLimits/read')).data?.rateLimits;
  return [limits?.primary, limits?.secondary].flatMap((window) =>
    window
      ? {
          minutes: window.windowDurationMins,
          usedPercent: window.usedPercent,
          resetsAt: window.resetsAt ?? null,
        }
      : [],
  );
}
