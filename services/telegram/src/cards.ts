/** What is shown for a session or an alert, and which buttons it gets. */
import type { Dispatch } from '@muster/protocol/notify';
import type { Session } from '@muster/protocol/sessions';
import type { Detail } from '@muster/protocol/status';
import { revealed } from '@muster/protocol/text';
import type { Card, Subject } from './state.ts';
import { ROOM } from './text.ts';

type Button = Card['buttons'][number];

/** More would push the message itself off a phone's screen. */
export const MAX_BUTTONS = 10;

const ALLOW: Button = { label: 'Allow', action: { kind: 'answer', choice: { kind: 'allow' } } };
const DENY: Button = { label: 'Deny', action: { kind: 'answer', choice: { kind: 'deny' } } };

export const subjectOf = ({ id, agent }: Session): Subject => ({ session: id, agent });

export const showButton = (session: string, label: string): Button => ({
  label,
  action: { kind: 'show', session },
});

const lines = (text: string): string => text.split('\n').map(revealed).join('\n');

function dialogCard(session: Session, detail: Detail, id: string, title: string): Card {
  const { tool, command, question, options = [], whole } = detail;
  const runs = session.state === 'permission' || command !== undefined;
  const code = command && lines(command);
  const listed = options.map((option, index) => `${index + 1}. ${revealed(option)}`);
  const asked = runs && tool ? tool : (question ?? (command ? '' : detail.text));
  const body = [lines(asked), ...listed].filter(Boolean).join('\n');
  const shownWhole = (!runs || whole) && (code ?? '').length + body.length <= ROOM;
  const mirrored = options.map((option, index): Button => ({
    label: `${index + 1}. ${option}`,
    action: { kind: 'answer', choice: { kind: 'option', number: index + 1 } },
  }));
  const buttons = mirrored.length > 0 ? mirrored : [ALLOW, DENY];
  const hint = runs ? undefined : 'Or reply with your own answer.';
  const footer = shownWhole ? hint : 'This may not be all of it, so it can be allowed only at the terminal.';
  return {
    text: { title, code, body, footer },
    buttons: shownWhole ? buttons : [DENY],
    about: subjectOf(session),
    dialog: { id, command, takesText: !runs && Boolean(shownWhole) },
  };
}

/** A session as it is now, with buttons for its dialog or to make it go on. */
export function sessionCard(session: Session, title = `${session.name}: ${session.state}`): Card {
  const { id, detail, topic, cwd } = session;
  if (detail?.dialog) return dialogCard(session, detail, detail.dialog, title);
  const retry: Button = { label: 'Continue', action: { kind: 'continue', session: id } };
  return {
    text: { title, body: [detail?.text, topic].filter(Boolean).join('\n'), footer: cwd },
    buttons: detail?.errorKind === 'transient' ? [retry] : [],
    about: subjectOf(session),
  };
}

/** A folded burst, or one alert that is not a wait. */
export function alertCard({ title, body, alerts }: Dispatch, session?: Session): Card {
  const buttons = alerts.flatMap(({ kind, title: label, session: id, workspace }): Button[] => {
    if (kind !== 'ci' || !workspace) return id && alerts.length > 1 ? [showButton(id, label)] : [];
    const which = alerts.length > 1 ? `: ${label}` : '';
    return [
      { label: `Fix${which}`, action: { kind: 'fix', workspace } },
      { label: `Rerun${which}`, action: { kind: 'rerun', workspace } },
    ];
  });
  const url = alerts.length === 1 ? alerts[0]?.url : null;
  return {
    text: { title, body: [body, url].filter(Boolean).join('\n') },
    buttons: buttons.slice(0, MAX_BUTTONS),
    about: session && subjectOf(session),
  };
}
