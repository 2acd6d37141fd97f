import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sessionCard } from './cards.ts';
import { Chat } from './chat.ts';
import { Health } from './health.ts';
import { listen } from './listen.ts';
import { State } from './state.ts';

vi.mock('./desk.ts', () => ({
  openDesk: (link, owner) => ({
    ...link,
    chat: new Chat(link, owner),
    replies: { expect: async () => {} },
    answering: new Set(),
    settle: () => {},
  }),
}));

const USER = { id: 7, first_name: 'User' };
const CHAT = { id: 7, type: 'private' };
const ASKING = {
  id: 'one',
  name: 'one',
  agent: 'claude',
  state: 'question',
  detail: { text: 'Which colour?', dialog: 'd' },
};

const written = (id, text, more = {}) => ({
  update_id: id,
  message: { message_id: id, from: USER, chat: CHAT, date: Math.ceil(Date.now() / 1000), text, ...more },
});

/** A bot with one agent, which asks a question. `typed` has all that would reach that agent. */
async function open(fields) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-telegram-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bot = { name: 'bot', apiUrl: '', tokenIn: 'file' };
  const state = await State.create(folder, { bot, salt: 'salt', pairing: null, owner: null, ...fields });
  const [sent, typed, detached] = [[], [], []];
  const call = async (operation, { text, choice }) => {
    if (text ?? choice) typed.push(text ?? choice.text);
    return operation === 'sessions.list' ? [ASKING] : ASKING;
  };
  const api = {
    sendMessage: async (_, text) => ({ message_id: 99 + sent.push(text) }),
    editMessageText: async () => {},
    answerCallbackQuery: async () => {},
    setMyCommands: async () => {},
  };
  const link = {
    bus: { call },
    state,
    telegram: { api },
    health: new Health(() => {}),
    detach: (work) => detached.push(work),
  };

  /** Runs until the bot has confirmed the update. */
  const hear = async (update, tried = async () => {}) => {
    const stop = new AbortController();
    api.getUpdates = async ({ offset }) => (offset ? Promise.reject(stop.abort()) : [update]);
    await expect(listen({ ...link, signal: stop.signal }, tried)).rejects.toThrow(/aborted/);
    await Promise.all(detached);
  };
  const ask = () => new Chat(link, USER.id).post(sessionCard(ASKING));
  return { state, sent, typed, hear, ask };
}

test('a pairing code that comes again after a failure is no prompt', async () => {
  const { state, typed, hear } = await open({ pairing: { code: 'code', made: Date.now(), tries: 0 } });
  await hear(written(1, 'code'), () => Promise.reject(new Error('The bus is away')));
  expect([state.data.owner.id, typed]).toEqual([USER.id, []]);
});

const PAIRED = { owner: { id: USER.id, name: 'User' } };
const REPLY = { reply_to_message: { message_id: 100 } };

test('a reply that answered a question is not also a prompt after a crash', async () => {
  const { state, sent, typed, hear, ask } = await open(PAIRED);
  await ask();
  await hear(written(1, 'Green', REPLY));
  await state.change({ handling: 1, handled: [] });
  await hear(written(1, 'Green', REPLY));
  expect(typed).toEqual(['Green']);
  expect(sent.at(-1)).toMatch(/Muster restarted/);

  await hear(written(2, 'Now the door', REPLY));
  expect(typed).toEqual(['Green', 'Now the door']);
});

test('a reply that waited answers a question only once it is confirmed', async () => {
  const { sent, typed, hear, ask } = await open(PAIRED);
  await ask();
  await hear(written(1, 'Green', { ...REPLY, date: 1 }));
  expect([typed, sent.at(-1)]).toEqual([[], expect.stringMatching(/Send it now\?.*Green/s)]);

  const message = { message_id: 101, chat: CHAT };
  await hear({ update_id: 2, callback_query: { from: USER, message, data: '0' } });
  expect(typed).toEqual(['Green']);
});
