import type { Handlers } from '@muster/bus/serve';
import type { Context } from '@muster/bus/context';
import { toMilliseconds } from '@muster/config/setting-types';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Book } from '../book.ts';
import type { Desk } from '../desk.ts';
import { Notices } from './notices.ts';
import type { Surroundings } from './surroundings.ts';
import { asBody, asTitle } from './words.ts';

/** Alerts in someone else's words: a script's `muster notify`, and a program's own notices. */
export function messageHandlers(
  { settings }: Context,
  desk: Desk,
  book: Book,
  surroundings: Surroundings,
): Pick<Handlers<'notify'>, 'notify.send' | 'notify.reports'> {
  const notices = new Notices();
  return {
    async 'notify.send'({ text, title, session: id }) {
      const body = asBody(text);
      if (!body) throw new MusterError('usage', 'The message has nothing that can be shown. Give some text.');
      // A script can outlive the session that started it, and its message still matters.
      const { id: session, name } = (id && (await surroundings.find(id))) || {};
      const heading = asTitle([name, title].filter(Boolean).join(': ')) || 'Muster';
      const about = { cause: newId(), session, workspace: surroundings.workspaceOf(session) };
      const saved = desk.signal({ type: 'news', news: { ...about, kind: 'message', title: heading, body } });
      const { alert } = book.page.ledger.entries.at(-1) ?? {};
      await saved;
      if (alert) return alert;
      throw new Error('the alert did not join the feed');
    },

    async 'notify.reports'({ id, reports }) {
      const session = await surroundings.find(id);
      if (!session) return {};
      const { name, agent, source } = session;
      // An agent's own notices repeat what its verdict says, unless its output is all that Muster can read.
      const isRead = agent !== null && source !== 'output' && source !== 'process';
      const longMs = toMilliseconds(settings()['notify.long-command']);
      for (const report of reports) {
        const notice = notices.read(name, report, longMs);
        if (!notice || (isRead && notice.kind === 'message')) continue;
        const about = { cause: newId(), session: id, workspace: surroundings.workspaceOf(id) };
        void desk.signal({ type: 'news', news: { ...notice, ...about } });
      }
      return {};
    },
  };
}
