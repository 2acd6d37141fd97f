/** Which verdicts deserve an alert, and when its cause has ended. */
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { masked } from '@muster/verdict/mask';
import { end, markRead, type News, raise } from './feed.ts';
import { changeEntries, type Entry, type Ledger, type World } from './ledger.ts';

export interface Watched extends Pick<
  Session,
  'id' | 'name' | 'state' | 'since' | 'detail' | 'needsYou' | 'seen' | 'topic'
> {
  workspace?: string;
}

function newsOf({ id, name, state, since, detail, needsYou, topic, workspace }: Watched): News | undefined {
  const body = masked(detail?.text ?? topic ?? '');
  const about = { cause: `${id}:${state}:${since}`, session: id, time: since, body, workspace };
  if (state === 'done') return { ...about, kind: 'done', title: `${name} is done` };
  if (!needsYou) return undefined;
  if (state === 'error') return { ...about, kind: 'error', title: `${name} hit an error` };
  if (state === 'exited') return { ...about, kind: 'error', title: `${name} exited` };
  return { ...about, kind: 'needs-you', title: `${name} needs you (${state})`, dialog: detail?.dialog };
}

export function hearVerdict(ledger: Ledger, session: Watched, world: World): Ledger {
  const { id, state, seen } = session;
  const [news, before] = [newsOf(session), ledger.causes[id]];
  const standing = ledger.entries.find(({ cause, alert }) => cause === before && !alert.ended);
  const isIt = ({ cause }: Entry): boolean => cause === before;

  // An agent that exits or is paused after its turn leaves a result that nobody has seen.
  const lingers = !news && hasEnded(state) && !seen && standing?.alert.kind === 'done';
  if (lingers || (!news && !before)) return ledger;

  // A dialog can turn out to be of the other kind, and is still the same wait.
  if (news && (news.cause === before || (news.dialog && news.dialog === standing?.alert.dialog))) {
    const next = standing ? reword(ledger, standing, news) : ledger;
    const looked = seen && standing?.wasSeen === false;
    return withCause(
      looked ? markRead(next, ({ cause }) => cause === news.cause, world) : next,
      id,
      news.cause,
    );
  }

  const why = state !== 'exited' ? 'settled' : seen ? 'seen' : 'gone';
  const next = withCause(end(ledger, isIt, why, world), id, news?.cause);
  return news ? raise(next, news, world, seen) : next;
}

export function forgetSession(ledger: Ledger, id: string, world: World): Ledger {
  const next = end(ledger, ({ cause }) => cause === ledger.causes[id], 'gone', world);
  return withCause(next, id, undefined);
}

/** A dialog's text can arrive after its state. */
function reword(ledger: Ledger, standing: Entry, { cause, title, body = '', dialog }: News): Ledger {
  const alert = { ...standing.alert, title, body, dialog: dialog ?? standing.alert.dialog };
  if (cause === standing.cause && JSON.stringify(alert) === JSON.stringify(standing.alert)) return ledger;
  return changeEntries(ledger, (entry) => (entry === standing ? { ...entry, cause, alert } : entry));
}

function withCause(ledger: Ledger, id: string, cause: string | undefined): Ledger {
  const { [id]: before, ...others } = ledger.causes;
  return before === cause ? ledger : { ...ledger, causes: cause ? { ...others, [id]: cause } : others };
}
