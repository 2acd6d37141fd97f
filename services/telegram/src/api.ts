/** The Bot API's client, and what its failures mean. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isMusterError, messageOf, MusterError } from '@muster/protocol/errors';
import { Api, GrammyError, HttpError } from 'grammy/web';

export const POLL_SECONDS = 50;
/** A connection that went dead, as after the machine slept, is given up on this long after an answer was due. */
const SLACK_SECONDS = 15;
const MAX_PAUSE_MS = 60_000;
const DOWNLOAD_MS = 120_000;

export interface Telegram {
  api: Api;
  download(path: string): Promise<Buffer>;
}

export function openTelegram(token: string, apiRoot: string, signal: AbortSignal): Telegram {
  const api = new Api(token, { apiRoot, timeoutSeconds: POLL_SECONDS + SLACK_SECONDS });
  // The web build runs on Node's own fetch, but shares the types of the build that has a polyfill.
  api.config.use((call, method, payload) => call(method, payload, signal as Parameters<typeof call>[2]));
  return {
    api,
    async download(path) {
      try {
        const response = await fetch(`${apiRoot}/file/bot${token}/${path}`, {
          signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MS)]),
        });
        if (!response.ok) throw new Error(`status ${response.status}`);
        return Buffer.from(await response.arrayBuffer());
      } catch {
        // The error may name the address, which holds the token.
        throw new MusterError('failed', 'Telegram did not give that file. Send it again.');
      }
    },
  };
}

/** One line for a person or a log. It never has the cause of a network error, which holds the token. */
export function explain(error: unknown): string {
  if (error instanceof HttpError) return 'Telegram cannot be reached. Check the network.';
  if (!(error instanceof GrammyError))
    return isMusterError(error) ? error.message : `It failed: ${messageOf(error)}`;
  const { error_code: code, description } = error;
  if (code === 401 || code === 404)
    return 'Telegram does not know that token. Get a new one from @BotFather.';
  if (code === 403) return 'The bot is blocked. Open its chat in Telegram and restart it.';
  if (code !== 409) return `Telegram answered "${description}".`;
  return /webhook/i.test(description)
    ? 'The bot has a webhook, so Muster gets none of its messages. Give Muster a bot of its own.'
    : "Another program is reading the bot's messages. Stop it, or give each Muster a bot of its own.";
}

export function isTransient(error: unknown): boolean {
  return error instanceof GrammyError
    ? error.error_code === 429 || error.error_code >= 500
    : error instanceof HttpError;
}

/** Waits as long as Telegram asked, or else longer after each failure in a row. */
export function backOff(error: unknown, failures: number, signal: AbortSignal): Promise<void> {
  const asked = error instanceof GrammyError ? error.parameters.retry_after : undefined;
  return sleep(asked ? asked * 1000 : Math.min(250 * 2 ** failures, MAX_PAUSE_MS), undefined, { signal });
}
