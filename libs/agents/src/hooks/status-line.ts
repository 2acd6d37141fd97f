/** Claude Code tells the size of its context and a subscription's limits only to its status line. */
import { join } from 'node:path';
import type { Usage } from '@muster/protocol/usage';
import { readText } from '@muster/store/json';
import * as z from 'zod';
import type { Variables } from '../installed.ts';
import { claudeFolder } from '../transcripts/claude.ts';
import { EpochSeconds } from '../transcripts/format.ts';

const Settings = z.object({ statusLine: z.looseObject({ command: z.string() }).optional() });

const Window = z
  .object({ used_percentage: z.number(), resets_at: EpochSeconds.nullish() })
  .optional()
  .catch(undefined);

const Payload = z.object({
  model: z.object({ id: z.string() }),
  context_window: z.object({ context_window_size: z.number() }).nullish(),
  rate_limits: z.object({ five_hour: Window, seven_day: Window }).nullish(),
});

const MINUTES = { five_hour: 5 * 60, seven_day: 7 * 24 * 60 } as const;

/** With these the user chooses the settings, and which status line would win is no longer plain. */
const OWN_SETTINGS = /^--(settings|setting-sources|bare)(=|$)/;

type Told = Pick<Usage, 'model' | 'contextWindow' | 'windows'>;

/** Puts Muster's status line in front of the user's own, for one launch. In doubt it leaves theirs alone. */
export function statusLineFor(
  args: readonly string[],
  cwd: string,
  env: Variables,
): { args: string[]; env: Record<string, string> } {
  const nothing = { args: [], env: {} };
  if (args.some((arg) => OWN_SETTINGS.test(arg))) return nothing;
  const files = [
    join(cwd, '.claude/settings.local.json'),
    join(cwd, '.claude/settings.json'),
    join(claudeFolder(env), 'settings.json'),
  ];
  try {
    const own = files
      .map((file) => Settings.parse(JSON.parse(readText(file) ?? '{}')).statusLine)
      .find(Boolean);
    const statusLine = { ...own, type: 'command', command: 'sh "$MUSTER_HOOKS/status-line.sh"' };
    return {
      args: ['--settings', JSON.stringify({ statusLine })],
      env: { MUSTER_OWN_STATUS_LINE: own?.command ?? '' },
    };
  } catch {
    return nothing;
  }
}

export function readStatusLine(text: string): Told {
  const { model, context_window: context, rate_limits: limits } = Payload.parse(JSON.parse(text));
  const windows = (['five_hour', 'seven_day'] as const).flatMap((name) => {
    const window = limits?.[name];
    return window
      ? { minutes: MINUTES[name], usedPercent: window.used_percentage, resetsAt: window.resets_at ?? null }
      : [];
  });
  return { model: model.id, contextWindow: context?.context_window_size ?? null, windows };
}
