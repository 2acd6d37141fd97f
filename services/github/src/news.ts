import type { EventBody, EventType } from '@muster/protocol/catalog';
import type { githubEvents, Pull } from '@muster/protocol/github';
import { failuresOf } from './pull.ts';

type NewsType = keyof typeof githubEvents & EventType;
export type News = { [T in NewsType]: { type: T; body: Omit<EventBody<T>, 'workspace' | 'name'> } }[NewsType];

const settledFailures = (pull: Pull | null): Pull['checks'] =>
  failuresOf(pull).filter(({ settled }) => settled);

/** What happened between two looks at a branch's pull request. `told` are the failures that were news before. */
export function newsBetween(earlier: Pull | null, pull: Pull | null, told: string[]): News[] {
  const before = earlier?.url === pull?.url ? earlier : null;
  // One that was over before Muster first saw it is history.
  if (!pull || (!before && pull.state !== 'open')) return [];
  const { number, url, headOid } = pull;
  const about = (what: string): Pick<News['body'], 'number' | 'url' | 'cause'> => ({
    number,
    url,
    cause: `${url} ${what}`,
  });
  if (pull.state !== 'open') {
    return before?.state === pull.state ? [] : [{ type: `pull.${pull.state}`, body: about(pull.state) }];
  }

  const news: News[] = [];
  if (before?.state !== 'open') news.push({ type: 'pull.opened', body: about('opened') });
  for (const { id, author, verdict } of pull.reviews) {
    const known = before?.reviews.some((review) => review.id === id) ?? true;
    if (!known) news.push({ type: 'pull.reviewed', body: { ...about(id), author, verdict } });
  }
  if (pull.conflicts && !before?.conflicts)
    news.push({ type: 'pull.conflicted', body: about(`conflicts ${headOid}`) });

  const failed = settledFailures(pull).filter(({ id }) => !told.includes(id));
  if (failed[0]) {
    news.push({
      type: 'ci.failed',
      body: { ...about(`failed ${failed[0].id}`), checks: failed.map(({ name }) => name) },
    });
  }
  if (before && pull.ci === 'passed' && (before.ci !== 'passed' || before.headOid !== headOid)) {
    news.push({ type: 'ci.passed', body: about(`passed ${pull.checks[0]?.id}`) });
  }
  return news;
}

/** A failure stays told while its run is going again for another job, and is forgotten when it is gone. */
export function toldAfter(pull: Pull | null, told: string[]): string[] {
  return failuresOf(pull).flatMap(({ id, settled }) => (settled || told.includes(id) ? [id] : []));
}
