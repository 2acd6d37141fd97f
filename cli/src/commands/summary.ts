import { readAddress } from '@muster/bus/address';
import { Bus } from '@muster/bus/client';
import type { Home } from '@muster/config/home';
import type { Session } from '@muster/protocol/sessions';
import { type Group, groupOf } from '@muster/protocol/states';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { LOOKS } from '../output/session.ts';

/** A prompt must not hang on a Muster that is restarting. */
const TIMEOUT_MS = 1000;

async function listSessions(home: Home): Promise<Session[]> {
  if (!readAddress(home)) return [];
  const bus = Bus.of(home);
  return bus.call('sessions.list', {}, { timeoutMs: TIMEOUT_MS }).finally(() => bus.close());
}

export default defineCommand({
  summary: "One line for tmux's status bar or a shell prompt",
  description:
    'It counts who needs you, works, or is done and unseen. With none it prints nothing. It never starts Muster.',
  examples: {
    'muster summary': 'Such as "1 needs you · 2 working"',
    [`tmux set -g status-right '#(muster summary --short --tmux)'`]: 'Such as "!1 ●2", in colour',
  },
  flags: {
    short: Flags.boolean({ summary: 'Signs in place of words', default: false }),
    tmux: Flags.boolean({ summary: "Colour it with tmux's styles", default: false }),
    json,
  },
  async run({ flags }, { home }) {
    const groups = (await listSessions(home)).map(groupOf);
    const count = (group: Group): number => groups.filter((each) => each === group).length;
    const [needsYou, working, done] = [count('needs-you'), count('working'), count('unseen')];
    if (flags.json) return printJson({ needsYou, working, done });
    const parts = [
      { number: needsYou, words: needsYou === 1 ? 'needs you' : 'need you', ...LOOKS.permission },
      { number: working, words: 'working', ...LOOKS.working },
      { number: done, words: 'done', ...LOOKS.done },
    ].flatMap(({ number, words, sign, tone }) => {
      const text = flags.short ? `${sign}${number}` : `${number} ${words}`;
      return number === 0 ? [] : [flags.tmux ? `#[fg=${tone}]${text}#[default]` : text];
    });
    if (parts.length > 0) print(parts.join(flags.short ? ' ' : ' · '));
  },
});
