import type { Update } from 'grammy/types';
import { backOff, explain, POLL_SECONDS } from './api.ts';
import type { Link } from './link.ts';
import { adding } from './state.ts';

/** `again` says that an earlier run died while it handled this update. */
type Handle = (update: Update, again: boolean) => Promise<void>;

async function handleOnce({ state, signal }: Link, update: Update, handle: Handle): Promise<void> {
  signal.throwIfAborted();
  const id = update.update_id;
  if (state.data.handled.includes(id)) return;
  const again = state.data.handling === id;
  await state.change({ handling: id });
  await handle(update, again);
  await state.change({ handling: null, handled: adding(state.data.handled, id) });
}

/** One long poll at a time, until the link ends. Telegram is told of an update only after it has been handled. */
export async function poll(link: Link, wanted: (update: Update) => boolean, handle: Handle): Promise<never> {
  const { telegram, health, signal } = link;
  let offset: number | undefined;
  for (let failures = 0; ;) {
    try {
      // A quick poll first, so that a recovery shows at once.
      const timeout = failures > 0 ? 0 : POLL_SECONDS;
      const updates = await telegram.api.getUpdates({
        offset,
        timeout,
        allowed_updates: ['message', 'callback_query'],
      });
      health.set('reading', null);
      for (const update of updates) if (wanted(update)) await handleOnce(link, update, handle);
      // With nothing left to confirm there is no offset, which would hide a next id that is lower.
      offset = updates.map(({ update_id: id }) => id + 1).at(-1);
      failures = 0;
    } catch (error) {
      signal.throwIfAborted();
      health.set('reading', explain(error));
      await backOff(error, ++failures, signal);
    }
  }
}
