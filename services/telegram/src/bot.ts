/** The bot's life: set up, paired, and removed. It talks to Telegram only while it has a user or a live code. */
import type { Context } from '@muster/bus/context';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { TelegramStatus } from '@muster/protocol/telegram';
import { backOff, explain, openTelegram } from './api.ts';
import { Health } from './health.ts';
import { PATIENT } from './link.ts';
import { listen } from './listen.ts';
import { CODE_LIFE_MS, isLive } from './pairing.ts';
import { State } from './state.ts';
import { TokenStore } from './token.ts';

const CHECK_MS = 20_000;

export class Bot {
  readonly #folder: string;
  readonly #tokens: TokenStore;
  #state: State | undefined;
  #running: { stop: AbortController; health: Health } | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {
    this.#folder = context.home.data('telegram');
    this.#tokens = new TokenStore(this.#folder, context.bus.machine);
    this.#state = State.open(this.#folder);
  }

  status(): TelegramStatus {
    const { bot, owner, pairing } = this.#state?.data ?? {};
    const waiting = pairing && isLive(pairing, Date.now()) ? 'pairing' : 'unpaired';
    return {
      state: owner ? 'paired' : bot ? waiting : 'off',
      bot: bot?.name ?? null,
      user: owner?.name ?? null,
      tokenIn: bot?.tokenIn ?? null,
      problem: this.#running?.health.problem ?? null,
    };
  }

  async setup({ token }: Input<'telegram.setup'>): Promise<Output<'telegram.setup'>> {
    const { state, bot, user } = this.status();
    if (state === 'paired')
      throw new MusterError(
        'refused',
        `@${bot} is paired with ${user}. Run \`muster telegram unpair\` first.`,
      );
    const apiUrl = this.context.settings()['telegram.api-url'];
    const { api } = openTelegram(token, apiUrl, AbortSignal.timeout(CHECK_MS));
    const [me, webhook] = await Promise.all([api.getMe(), api.getWebhookInfo()]).catch((error: unknown) => {
      throw new MusterError('failed', explain(error));
    });
    if (webhook.url)
      throw new MusterError(
        'refused',
        `@${me.username} has a webhook, so something else uses it. Make Muster a bot of its own.`,
      );
    await this.#remove();
    const pairing = { code: newId(), made: Date.now(), tries: 0 };
    const kept = { name: me.username, apiUrl, tokenIn: await this.#tokens.keep(token) };
    this.#state = await State.create(this.#folder, { bot: kept, salt: newId(), pairing, owner: null });
    await this.#changed();
    const link = `https://t.me/${me.username}?start=${pairing.code}`;
    return {
      ...this.status(),
      code: pairing.code,
      link,
      expires: new Date(pairing.made + CODE_LIFE_MS).toISOString(),
    };
  }

  async unpair(): Promise<void> {
    const cleared = await this.#remove();
    await this.#changed();
    if (!cleared)
      throw new MusterError(
        'failed',
        'The bot is removed, but the keyring kept its token. Delete "muster-telegram" there.',
      );
  }

  /** Starts or stops listening to fit the state, and tells the services that depend on it. */
  async align(): Promise<void> {
    const { bus } = this.context;
    const { state } = this.status();
    const standing = state === 'paired' || state === 'pairing';
    if (!standing) this.stop();
    else if (!this.#running && this.#state) this.#start(this.#state);
    await Promise.all([
      bus.call('supervisor.standing', { service: 'telegram', standing }, PATIENT),
      bus.call(
        'notify.channel',
        { channel: 'telegram', on: state === 'paired', problem: this.status().problem },
        PATIENT,
      ),
    ]);
  }

  stop(): void {
    clearTimeout(this.#expiry);
    this.#running?.stop.abort();
    this.#running = undefined;
  }

  async #changed(): Promise<void> {
    await this.align();
    this.context.emit('telegram.changed', { state: this.status().state });
  }

  async #remove(): Promise<boolean> {
    const state = this.#state;
    this.stop();
    this.#state = undefined;
    await state?.erase();
    return !state || this.#tokens.forget(state.data.bot.tokenIn);
  }

  #start(state: State): void {
    const { bus, log } = this.context;
    const stop = new AbortController();
    const { signal } = stop;
    const detach = (work: Promise<unknown>): void =>
      void work.catch((error: unknown) => signal.aborted || log.warn(explain(error)));
    const health = new Health((problem) => {
      log[problem ? 'warn' : 'info'](problem ?? 'Telegram answers again');
      detach(bus.call('notify.channel', { channel: 'telegram', problem }, PATIENT));
    });
    this.#running = { stop, health };
    const { bot, pairing } = state.data;
    // A timer can fire a moment early.
    if (pairing)
      this.#expiry = setTimeout(
        () => detach(this.#changed()),
        pairing.made + CODE_LIFE_MS + 100 - Date.now(),
      );

    const run = async (): Promise<never> => {
      for (let failures = 1; ; failures++) {
        // The keyring may open only when the user logs in.
        const token = await this.#tokens
          .read(bot.tokenIn)
          .catch((error: unknown) => health.set('reading', explain(error)));
        signal.throwIfAborted();
        if (token) {
          const telegram = openTelegram(token, bot.apiUrl, signal);
          return listen({ bus, log, state, telegram, health, signal, detach }, () => this.#changed());
        }
        await backOff(undefined, failures, signal);
      }
    };
    detach(run());
  }
}
