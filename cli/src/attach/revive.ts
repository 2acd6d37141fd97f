/** Going to a session whose program has ended. */
import { once } from 'node:events';
import type { Bus } from '@muster/bus/client';
import type { Session } from '@muster/protocol/sessions';
import { note } from '../output/print.ts';
import { resumeSession } from '../resume-session.ts';

/** A paused agent or shell is resumed. A command is not run again just because someone looks at it. */
export async function wake(bus: Bus, session: Session): Promise<Session> {
  if (session.state !== 'paused' || session.kind === 'command') return session;
  return resumeSession(bus, { session: session.id, picker: true });
}

/** Under the last screen of an agent that died in mid-turn, one key brings it back. */
export async function offerResume(
  bus: Bus,
  { id, name, kind, state, needsYou }: Session,
): Promise<Session | undefined> {
  if (kind !== 'agent' || state !== 'exited' || !needsYou) return undefined;
  const { stdin } = process;
  stdin.setRawMode(true).ref().resume();
  note(`[${name} ended in the middle of a turn. Enter resumes it, any other key leaves]`);
  const [key] = (await once(stdin, 'data')) as [Buffer];
  stdin.setRawMode(false).pause();
  return /^[\r\n]/.test(key.toString()) ? resumeSession(bus, { session: id, picker: true }) : undefined;
}
