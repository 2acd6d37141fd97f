/** What programs and shells say through their terminal: OSC 9, 99 and 777. */
import type { Report } from '@muster/protocol/terminal';
import { masked, withoutSecrets } from '@muster/verdict/mask';
import type { News } from '../policy/feed.ts';
import { asBody, asTitle, spell } from './words.ts';

/** Of all sessions together. Past it the oldest unfinished notice is forgotten. */
const MAX_UNFINISHED = 100;
const MAX_CHUNKED_LENGTH = 8192;
/** Written by the scripts in hooks/shell. */
const COMMAND_ENDED = /^command-ended;(\d{1,3});(\d{1,9});(.*)$/s;
/** The statuses of a command that the user stopped with Ctrl+C or Ctrl+Z, on Linux and macOS. */
const STOPPED = new Set([130, 146, 148]);

type Notice = Pick<News, 'kind' | 'title' | 'body'>;

interface Parts {
  title: string;
  body: string;
}

export class Notices {
  /** kitty's notices come in chunks, by session and id. */
  readonly #unfinished = new Map<string, Parts>();

  /** `name` is the session's. A command that took less than `longMs` is no news. */
  read(name: string, { code, data }: Omit<Report, 'seq'>, longMs: number): Notice | undefined {
    const [, status, seconds, command = ''] = (code === 777 && COMMAND_ENDED.exec(data)) || [];
    if (status) {
      if (Number(seconds) * 1000 < longMs || STOPPED.has(Number(status))) return undefined;
      const outcome = status === '0' ? 'finished' : 'failed';
      const title = `${name}: a command ${outcome} after ${spell(Number(seconds))} (exit ${status})`;
      return { kind: 'command', title, body: masked(command).trim() };
    }
    const parts = code === 99 ? this.#kitty(name, data) : plain(code, data);
    // An agent whose state Muster cannot read may name here the command that it asks about.
    const [title = '', body = ''] = [parts?.title, parts?.body].flatMap((text) =>
      text?.trim() ? withoutSecrets(text.slice(0, MAX_CHUNKED_LENGTH)) : [],
    );
    if (!title) return undefined;
    return {
      kind: 'message',
      title: asTitle(body ? `${name}: ${title}` : name),
      body: asBody(body || title),
    };
  }

  #kitty(name: string, data: string): Parts | undefined {
    const [metadata = '', payload = ''] = data.split(/;(.*)/s);
    const keys = new Map(metadata.split(':').map((pair) => [pair[0], pair.slice(2)]));
    const id = `${name}:${keys.get('i')}`;
    const part = keys.get('p') ?? 'title';
    const parts = this.#unfinished.get(id) ?? { title: '', body: '' };
    this.#unfinished.delete(id);
    if (part === 'title' || part === 'body') {
      const text = keys.get('e') === '1' ? Buffer.from(payload, 'base64').toString() : payload;
      parts[part] = (parts[part] + text).slice(0, MAX_CHUNKED_LENGTH);
    }
    if (keys.get('d') !== '0') return parts;
    const [oldest = ''] = this.#unfinished.set(id, parts).keys();
    if (this.#unfinished.size > MAX_UNFINISHED) this.#unfinished.delete(oldest);
    return undefined;
  }
}

function plain(code: number, data: string): Parts | undefined {
  if (code === 9) return { title: '', body: data };
  const [, title, body = ''] = /^notify;([^;]*)(?:;(.*))?$/s.exec(data) ?? [];
  return title === undefined ? undefined : { title, body };
}
