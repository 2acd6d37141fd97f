import * as z from 'zod';
import { type Message, Nothing, type Operation, Time } from './define.ts';

export const TelegramStatus = z.object({
  /** `unpaired`: there is a token, but its code expired or was guessed at too often. */
  state: z.enum(['off', 'pairing', 'unpaired', 'paired']),
  /** The bot's user name. */
  bot: z.string().nullable(),
  /** The name of the one person that it listens to. */
  user: z.string().nullable(),
  tokenIn: z.enum(['keyring', 'file']).nullable(),
  /** Why Telegram cannot be reached, until it can. */
  problem: z.string().nullable(),
});
export type TelegramStatus = z.infer<typeof TelegramStatus>;

export const telegramEvents = {
  'telegram.changed': {
    summary: 'The bot was set up, paired or removed, or its pairing code lapsed',
    schema: TelegramStatus.pick({ state: true }),
  },
} satisfies Record<string, Message>;

export const telegramOperations = {
  'telegram.setup': {
    summary: "Check a bot's token, keep it, and make a pairing code",
    input: z.object({
      token: z
        .string()
        .trim()
        .regex(/^\d{1,20}:[\w-]{20,100}$/, 'must be what @BotFather gave, such as 123456:ABC-DEF…'),
    }),
    output: TelegramStatus.extend({ code: z.string(), link: z.string(), expires: Time }),
  },
  'telegram.status': { summary: 'The bot, its user and its health', input: Nothing, output: TelegramStatus },
  'telegram.unpair': {
    summary: 'Stop the bot, and delete its token, its pairing and the files that it received',
    input: Nothing,
    output: Nothing,
  },
} satisfies Record<string, Operation>;
