/** Red builds, reviews and merges. */
import type { Bus, Stop } from '@muster/bus/client';
import { followEvents } from '@muster/bus/events';
import { watchView } from '@muster/bus/views';
import type { Event } from '@muster/protocol/catalog';
import type { Book } from '../book.ts';
import type { Desk } from '../desk.ts';
import type { News } from '../policy/feed.ts';
import type { Signal } from '../policy/policy.ts';
import { asBody, asTitle } from './words.ts';

const REVIEWED = {
  approved: 'approved',
  'changes-requested': 'asked for changes to',
  commented: 'commented on',
};

type Told = Event<'ci.failed' | 'pull.reviewed' | 'pull.merged'>;

function news(
  { workspace, name, url, cause, time }: Told,
  kind: News['kind'],
  what: string,
  body = '',
): Signal {
  const title = asTitle(`${name}: ${what}`);
  return { type: 'news', news: { kind, title, body: asBody(body), workspace, url, cause, time } };
}

const settled = ({ workspace, time }: { workspace: string; time: string }): Signal => ({
  type: 'checks-settled',
  workspace,
  time,
});

function signalsOf(event: Event): Signal[] {
  switch (event.type) {
    case 'ci.failed':
      return [news(event, 'ci', `CI failed on #${event.number}`, event.checks.join(', '))];
    case 'pull.reviewed':
      return [news(event, 'review', `${event.author} ${REVIEWED[event.verdict]} #${event.number}`)];
    case 'pull.merged':
      return [settled(event), news(event, 'merge', `#${event.number} was merged`)];
    case 'ci.passed':
    case 'pull.closed':
    case 'workspace.archived':
      return [settled(event)];
    default:
      return [];
  }
}

/** Takes up the stored events where the last process left them. Those that come again are known by their cause. */
export function followPulls(bus: Bus, desk: Desk, book: Book): Stop {
  const stopEvents = followEvents(bus, { since: new Date(book.page.heardUntil) }, (event) => {
    for (const signal of signalsOf(event)) void desk.signal(signal);
    book.heard(event.time);
  });
  // A rerun or a new push has no event.
  const pulls = watchView(bus, 'pulls', (workspace, status) => {
    if (status?.checked && status.pull?.ci === 'pending')
      void desk.signal(settled({ workspace, time: status.checked }));
  });
  return () => {
    stopEvents();
    pulls.stop();
  };
}
