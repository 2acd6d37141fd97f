/** Who may do what in a mission. The user may do all that a parent may. */
import type { Handler } from '@muster/bus/serve';
import { MusterError } from '@muster/protocol/errors';
import type { Mission, missionOperations, Sender } from '@muster/protocol/missions';
import { relayed } from '@muster/protocol/quoting';
import { isAgent } from '../origin.ts';
import type { Scope } from '../registry.ts';
import { assertRoom, type Mailbox, questionToAnswer, repeated, replyTo, resultOf } from './mailbox.ts';
import type { Missions } from './missions.ts';

type Handlers = { [N in keyof typeof missionOperations]: Handler<N> };

/** A child that is paused has to start first. */
const SEND = { timeoutMs: 40_000 };

export function missionHandlers({ bus, registry }: Scope, missions: Missions): Handlers {
  /** The inboxes that are being waited on. */
  const listening = new Set<{ watches(box: Mailbox): boolean }>();

  const roleOf = (sender: Sender): 'parent' | 'user' => (isAgent(registry, sender) ? 'parent' : 'user');
  const leads = (sender: Sender, box: Mailbox): boolean =>
    roleOf(sender) === 'user' || box.parent === sender.session;
  const worksOn = ({ session = '' }: Sender, box: Mailbox): boolean =>
    registry.workspaceOf(session)?.id === box.id;
  const latest = (box: Mailbox): Mailbox => missions.boxes.get(box.id) ?? box;

  function named(reference: string, allowed: (box: Mailbox) => boolean): Mailbox {
    const { id, name } = registry.find(reference);
    const box = missions.boxes.get(id);
    if (!box)
      throw new MusterError('not-found', `${name} has no mission. \`muster mission list\` lists them.`);
    if (allowed(box)) return box;
    throw new MusterError('refused', `You did not start ${name}. Only its parent and the user can do that.`);
  }

  function own(sender: Sender): Mailbox {
    const box = missions.all().find((each) => worksOn(sender, each));
    if (box) return box;
    throw new MusterError('not-found', 'This session is on no mission. Put it to the user in your reply.');
  }

  /** What no parent is waiting for goes to the user, who can answer too. */
  function alert(box: Mailbox, what: string, text: string): void {
    if ([...listening].some(({ watches }) => watches(box))) return;
    const message = { title: `${missions.describe(box).name} ${what}`, text, session: box.id };
    bus.call('notify.send', message).catch((error: unknown) => bus.report(error));
  }

  return {
    async 'workspaces.missions'({ sender }) {
      await registry.caughtUp();
      const mine = missions.all().filter((box) => leads(sender, box) || worksOn(sender, box));
      return mine.map((box) => missions.describe(box));
    },

    async 'workspaces.mission'({ sender, mission }) {
      await registry.caughtUp();
      const box = named(mission, (each) => leads(sender, each) || worksOn(sender, each));
      return { ...missions.describe(box), messages: box.messages };
    },

    async 'workspaces.ask'({ sender, text, waitMs }) {
      await registry.caughtUp();
      const box = own(sender);
      if (resultOf(box))
        throw new MusterError('refused', 'The mission is complete, so nobody will reply. Stop asking.');
      const earlier = repeated(box, text);
      if (!earlier) {
        assertRoom(box);
        alert(box, 'asks (`muster mission reply`)', text);
      }
      const question = earlier ?? (await missions.post(box, { kind: 'ask', from: 'child', text }));
      await missions.when(() => replyTo(latest(box), question), waitMs);
      const reply = replyTo(latest(box), question) ?? null;
      const { fetched } = latest(box);
      if (reply && !fetched.includes(question.number))
        await missions.boxes.change(box.id, { fetched: [...fetched, question.number] });
      return { question, reply };
    },

    async 'workspaces.reply'({ sender, mission, question, text }) {
      await registry.caughtUp();
      const box = named(mission, (each) => leads(sender, each));
      const { number: answers } = questionToAnswer(box, question);
      return missions.post(box, { kind: 'reply', from: roleOf(sender), text, answers });
    },

    async 'workspaces.tell'({ sender, mission, text, env }) {
      await registry.caughtUp();
      const box = named(mission, (each) => leads(sender, each));
      assertRoom(box);
      const from = roleOf(sender);
      const words = from === 'user' ? text : relayed('the agent that started you', text);
      const prompt = await bus.call('sessions.send', { session: box.id, text: words, env, waitMs: 0 }, SEND);
      await missions.post(latest(box), { kind: 'tell', from, text });
      return prompt;
    },

    async 'workspaces.complete'({ sender, text }) {
      await registry.caughtUp();
      const box = own(sender);
      const result = resultOf(box);
      if (result && result.text !== text)
        throw new MusterError('refused', 'The mission has its result already. Say the rest in your reply.');
      if (!result) {
        alert(box, 'completed its mission', text);
        await missions.post(box, { kind: 'complete', from: 'child', text });
      }
      return missions.describe(latest(box));
    },

    async 'workspaces.inbox'({ sender, mission, waitMs }) {
      await registry.caughtUp();
      const only = mission && named(mission, (each) => leads(sender, each)).id;
      const parent = roleOf(sender) === 'user' ? null : sender.session;
      const watches = (box: Mailbox): boolean => (only ? box.id === only : box.parent === parent);
      const isNews = ({ id, state, open }: Mission): boolean =>
        open.length > 0 || (state !== 'active' && (Boolean(only) || missions.boxes.get(id)?.heard !== state));
      const look = (): { news: Mission[]; active: Mission[] } => {
        const all = missions
          .all()
          .filter(watches)
          .map((box) => missions.describe(box));
        return { news: all.filter(isNews), active: all.filter(({ state }) => state === 'active') };
      };

      const listener = { watches };
      listening.add(listener);
      await missions
        .when(() => look().news.length > 0 || look().active.length === 0, waitMs)
        .finally(() => listening.delete(listener));
      const inbox = look();
      for (const { id, state, parent: owner } of [...inbox.news, ...inbox.active])
        if (owner === parent && missions.boxes.get(id)?.heard !== state)
          await missions.boxes.change(id, { heard: state });
      return inbox;
    },
  };
}
