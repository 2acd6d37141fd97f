/** What the `mission` commands and the tools of that name share. */
import type { Bus } from '@muster/bus/client';
import type { Output, Request } from '@muster/protocol/catalog';
import type { Prompt } from '@muster/protocol/driving';
import type { Mission } from '@muster/protocol/missions';
import { followPrompt, inRounds, insist, type Patience } from '../sending.ts';

/** A child that is paused has to start first. */
const TELL = { timeoutMs: 45_000 };

export function ask(
  bus: Bus,
  request: Request<'workspaces.ask'>,
  patience: Patience,
): Promise<Output<'workspaces.ask'>> {
  return inRounds(
    patience,
    (waitMs) => insist(bus, 'workspaces.ask', { ...request, waitMs }),
    ({ reply }) => reply,
  );
}

export function awaitNews(
  bus: Bus,
  request: Request<'workspaces.inbox'>,
  patience: Patience,
): Promise<Output<'workspaces.inbox'>> {
  return inRounds(
    patience,
    (waitMs) => insist(bus, 'workspaces.inbox', { ...request, waitMs }),
    ({ news, active }) => news.length > 0 || active.length === 0,
  );
}

/** The prompt, once it has gone in or has to wait. */
export async function tell(bus: Bus, request: Request<'workspaces.tell'>): Promise<Prompt> {
  const env = process.env as Record<string, string>;
  return followPrompt(bus, await bus.call('workspaces.tell', { ...request, env }, TELL), 'settled');
}

/** Later lines are indented, so that no text can pass for another message. */
export const indented = (text: string): string => text.replace(/\n(?=.)/g, '\n  ');

export function newsOf({ name, state, open, result }: Mission): string[] {
  return [
    ...open.map(({ number, text }) => `${name} asks (question ${number}): ${text}`),
    ...(result === null ? [] : [`${name} has completed: ${result}`]),
    ...(state === 'stopped' ? [`${name} has stopped without completing.`] : []),
  ].map(indented);
}

export function stillActive(active: Mission[]): string {
  return `No news yet from ${active.map(({ name, child }) => `${name} (${child ?? 'setting up'})`).join(', ')}.`;
}
