/** A strict fake of the Bot API, with the people who write to the bot. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { Changes } from '../changes.ts';
import { parseHtml } from './markup.ts';

export const TOKEN = '123456:made-up-token-for-the-tests';
export const OWNER = 1001;

/** About one message a second in a chat. A timer can fire a little early. */
const PACE_MS = 990;

export interface Sent {
  id: number;
  chat: number;
  text: string;
  buttons: { text: string; callback_data: string }[];
  replyTo?: number;
}

type Trouble = 'drop' | { error_code: number; description: string; parameters?: object };

export const CONFLICT = { error_code: 409, description: 'Conflict: terminated by other getUpdates request' };

const user = (id: number) => ({ id, is_bot: false, first_name: `User ${id}` });

export class FakeTelegram {
  /** The bot's messages as they stand now, and the answers to button presses by their id. */
  readonly sent: Sent[] = [];
  readonly toasts = new Map<string, string>();
  /** What the bot did that Telegram would refuse. */
  readonly faults: string[] = [];
  readonly changes = new Changes();
  readonly files = new Map<string, string>();
  /** Answers in Telegram's place, if it gives anything. */
  trouble: (method: string) => Trouble | undefined = () => undefined;
  webhook = '';
  nextUpdate = 5000;
  updates: { update_id: number }[] = [];
  /** Messages that came too fast, and polls that another of the bot's ended. */
  throttled = 0;
  overlaps = 0;
  waiting?: ServerResponse;

  private nextMessage = 1;
  private lastWrite = -Infinity;
  private readonly chats = new Set<number>();

  private readonly server = createServer(async (request, response) => {
    const [, file, token, path = ''] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url ?? '') ?? [];
    const body = await readText(request).catch(() => undefined);
    const trouble = token === TOKEN ? this.trouble(path) : { error_code: 401, description: 'Unauthorized' };
    if (body === undefined) return;
    if (trouble) this.refuse(response, trouble);
    else if (file) response.end(this.files.get(path));
    else this.answer(path, JSON.parse(body || '{}'), response);
    this.changes.notify();
  });

  static async start() {
    const fake = new FakeTelegram();
    await once(fake.server.listen(0, '127.0.0.1'), 'listening');
    return fake;
  }

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Someone writes to the bot. `more` has other fields of the message. */
  write(text: string | undefined, { from = OWNER, replyTo = undefined as Sent | undefined, ...more } = {}) {
    const chat = { id: from, type: 'private' };
    const quoted = replyTo && { reply_to_message: { message_id: replyTo.id, chat, date: 1 } };
    const date = Math.floor(Date.now() / 1000);
    const message = {
      message_id: this.nextMessage++,
      from: user(from),
      chat,
      date,
      text,
      ...quoted,
      ...more,
    };
    this.chats.add(message.chat.id);
    this.deliver({ message });
    return message.message_id;
  }

  /** Presses a button as the phone last showed it, and gives the press's id. */
  press({ id, chat, buttons }: Sent, label: string, from = OWNER) {
    const data = buttons.find(({ text }) => text.includes(label))?.callback_data;
    if (!data) throw new Error(`There is no button ${label} among ${JSON.stringify(buttons)}`);
    const message = { message_id: id, chat: { id: chat, type: 'private' }, date: 1 };
    const query = { id: `press${this.nextUpdate}`, from: user(from), message, chat_instance: '1', data };
    this.deliver({ callback_query: query });
    return query.id;
  }

  until<T>(check: () => T) {
    return this.changes.until(check, () => `${check}. The chat has ${JSON.stringify(this.sent, null, 1)}`);
  }

  /** A copy of the first message that matches, once there is one. */
  message(wanted: RegExp) {
    return this.until(() => structuredClone(this.sent.find(({ text }) => wanted.test(text))));
  }

  /** Writes, and gives the bot's next message. */
  ask(...message: Parameters<FakeTelegram['write']>) {
    const id = this.write(...message);
    return this.until(() =>
      structuredClone(this.sent.find((each) => each.id > id && (each.replyTo ?? id) === id)),
    );
  }

  toast(press: string) {
    return this.until(() => this.toasts.has(press)).then(() => this.toasts.get(press));
  }

  /** Resolves once the bot has confirmed all that was written to it. */
  drained() {
    return this.until(() => this.updates.length === 0);
  }

  endPoll(trouble: Trouble) {
    if (this.waiting) this.refuse(this.waiting, trouble);
    this.waiting = undefined;
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
    if (this.faults.length > 0) throw new Error(`Telegram would have refused:\n${this.faults.join('\n')}`);
  }

  private deliver(update: object) {
    this.updates.push({ update_id: this.nextUpdate++, ...update });
    this.answerPoll();
  }

  private answerPoll() {
    this.waiting?.end(JSON.stringify({ ok: true, result: this.updates.slice(0, 100) }));
    this.waiting = undefined;
  }

  private refuse(response: ServerResponse, trouble: Trouble) {
    if (trouble === 'drop') response.destroy();
    else response.writeHead(trouble.error_code).end(JSON.stringify({ ok: false, ...trouble }));
  }

  private poll({ offset = 0, timeout = 0 }, response: ServerResponse) {
    if (this.waiting) this.overlaps++;
    this.endPoll(CONFLICT);
    this.updates = this.updates.filter(({ update_id: id }) => id >= offset);
    this.waiting = response;
    const ended = () => this.waiting === response && this.answerPoll();
    const timer = setTimeout(ended, this.updates.length > 0 ? 0 : Math.min(timeout, 50) * 1000);
    response.on('close', () => {
      clearTimeout(timer);
      if (this.waiting === response) this.waiting = undefined;
      this.changes.notify();
    });
  }

  private answer(method: string, request, response: ServerResponse) {
    if (method === 'getUpdates') return this.poll(request, response);
    if (method === 'sendMessage' || method === 'editMessageText') {
      if (performance.now() - this.lastWrite < PACE_MS) {
        this.throttled++;
        const description = 'Too Many Requests: retry after 1';
        return this.refuse(response, { error_code: 429, description, parameters: { retry_after: 1 } });
      }
      this.lastWrite = performance.now();
    }
    try {
      response.end(JSON.stringify({ ok: true, result: this.result(method, request) }));
    } catch (error) {
      this.faults.push(`${method}: ${error.message}`);
      this.refuse(response, { error_code: 400, description: `Bad Request: ${error.message}` });
    }
  }

  private content({ chat_id: chat, text, parse_mode: mode, reply_markup: markup }) {
    const buttons = markup?.inline_keyboard.flat() ?? [];
    if (!this.chats.has(chat)) throw new Error('chat not found');
    if (mode !== 'HTML') throw new Error('only HTML is faked');
    if (
      buttons.some(({ text: label, callback_data: data }) => !label || !data || Buffer.byteLength(data) > 64)
    )
      throw new Error('BUTTON_DATA_INVALID');
    return { chat, text: parseHtml(text), buttons };
  }

  private result(method: string, request) {
    switch (method) {
      case 'getMe':
        return { id: 123_456, is_bot: true, first_name: 'Muster', username: 'test_muster_bot' };
      case 'getWebhookInfo':
        return {
          url: this.webhook,
          has_custom_certificate: false,
          pending_update_count: this.updates.length,
        };
      case 'setMyCommands':
        if (
          request.commands.every(
            ({ command, description }) => /^[a-z0-9_]{1,32}$/.test(command) && /^.{1,256}$/.test(description),
          )
        )
          return true;
        throw new Error('BOT_COMMAND_INVALID');
      case 'sendMessage':
        this.sent.push({
          ...this.content(request),
          id: this.nextMessage,
          replyTo: request.reply_parameters?.message_id,
        });
        return { message_id: this.nextMessage++ };
      case 'editMessageText': {
        const message = this.sent.find(({ id }) => id === request.message_id);
        if (!message) throw new Error('message to edit not found');
        const edited = { ...message, ...this.content(request) };
        if (JSON.stringify(edited) === JSON.stringify(message)) throw new Error('message is not modified');
        return { message_id: Object.assign(message, edited).id };
      }
      case 'answerCallbackQuery':
        if (request.text?.length > 200) throw new Error('MESSAGE_TOO_LONG');
        this.toasts.set(request.callback_query_id, request.text ?? '');
        return true;
      case 'getFile':
        if (!this.files.has(request.file_id)) throw new Error('invalid file_id');
        return { file_id: request.file_id, file_unique_id: 'u', file_path: request.file_id };
      default:
        throw new Error('method not found');
    }
  }
}
