import { text } from 'node:stream/consumers';
import password from '@inquirer/password';
import type { Bus } from '@muster/bus/client';
import { followEvents } from '@muster/bus/events';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { qrCode } from '../../output/qr-code.ts';
import { style } from '../../output/style.ts';

/** For Telegram's answer, and for a keyring that asks to be unlocked. */
const SETUP_MS = 120_000;

async function readToken(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  note('In Telegram, send /newbot to @BotFather. It answers with a token.');
  return password({ message: 'Token:' }, { output: process.stderr }).catch(() => {
    throw new MusterError('failed', 'No token was given, and nothing has changed.');
  });
}

function pairingEnds(bus: Bus, since: Date, expires: string): Promise<void> {
  return new Promise((resolve) => {
    // A service that is down at that moment tells nobody.
    setTimeout(resolve, Date.parse(expires) + 1000 - Date.now());
    const stop = followEvents(bus, { since }, (event) => {
      if (event.type !== 'telegram.changed' || event.state === 'pairing') return;
      stop();
      resolve();
    });
  });
}

export default defineCommand({
  summary: 'Connect a Telegram bot, and pair it with your account',
  description:
    "It asks for the bot's token, or reads it from standard input. The code works once, for ten minutes.",
  examples: {
    'muster telegram setup': 'Paste the token, then scan the code',
    'muster telegram setup --json < token.txt': 'Print the code and the link, and return',
  },
  flags: { json },
  async run({ flags }, { home, connect }) {
    await refuseInsideAgent(home, 'pair Telegram');
    const token = await readToken();
    const bus = await connect();
    const since = new Date();
    const made = await bus.call('telegram.setup', { token }, { timeoutMs: SETUP_MS });
    if (flags.json) return printJson(made);
    const bot = `@${printable(made.bot ?? '')}`;
    print([
      ...qrCode(made.link),
      `Scan this, open ${printable(made.link)}, or send ${style.bold(made.code)} to ${bot}.`,
    ]);
    note('Waiting for the code. It stays good for ten minutes if you leave with Ctrl-C.');
    await pairingEnds(bus, since, made.expires);
    const { state, user, tokenIn } = await bus.call('telegram.status', {}, { repeatable: true });
    if (state !== 'paired')
      throw new MusterError(
        'failed',
        'The code expired, or was wrong five times. Run `muster telegram setup` again.',
      );
    const place = tokenIn === 'keyring' ? "the system's keyring" : 'a file that only you can read';
    print(`${bot} now listens to ${printable(user ?? '')} alone. Its token is in ${place}.`);
  },
});
