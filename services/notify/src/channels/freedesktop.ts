/** One connection to the notification daemon of a Linux desktop, over D-Bus. */
import type { EventEmitter } from 'node:events';
import { Message, type MessageBus, sessionBus, Variant } from '@jellybrick/dbus-next';
import { escapeMarkup } from '@muster/protocol/text';

const NOTIFICATIONS = 'org.freedesktop.Notifications';
const BROKER = 'org.freedesktop.DBus';
const TIMEOUT_MS = 5000;
const URGENCY = { normal: 1, critical: 2 };

/** The daemon's number for a notification, which another login or another daemon gives out again. */
export interface Handle {
  daemon: string;
  id: number;
}

export class Daemon {
  readonly #bus: MessageBus;
  readonly #broken: Promise<never>;
  readonly #login: Promise<unknown>;

  constructor(busAddress: string, clicked: (handle: Handle) => void) {
    this.#bus = sessionBus({ busAddress });
    // Its types leave this event out.
    this.#broken = new Promise((_, reject) => (this.#bus as EventEmitter).on('error', reject));
    this.#login = this.#call(BROKER, 'AddMatch', 's', [`type='signal',interface='${NOTIFICATIONS}'`])
      .then(() => this.#call(BROKER, 'GetId'))
      .then(({ body }) => body[0]);
    void Promise.allSettled([this.#broken, this.#login]);
    this.#bus.on('message', ({ member, sender, body }) => {
      if (member === 'ActionInvoked') void this.#handle(sender, body[0]).then(clicked);
    });
  }

  /** One that is `urgent` stays until it is closed. */
  async show(title: string, text: string, urgent: boolean): Promise<Handle> {
    await this.#login;
    const [abilities] = (await this.#call(NOTIFICATIONS, 'GetCapabilities')).body as [string[]];
    const body = abilities.includes('body-markup') ? escapeMarkup(text) : text;
    const actions = abilities.includes('actions') ? ['default', 'Open'] : [];
    const hints = { urgency: new Variant('y', urgent ? URGENCY.critical : URGENCY.normal) };
    const notification = ['Muster', 0, 'utilities-terminal', title, body, actions, hints, -1];
    const reply = await this.#call(NOTIFICATIONS, 'Notify', 'susssasa{sv}i', notification);
    return this.#handle(reply.sender, reply.body[0]);
  }

  async close({ daemon, id }: Handle): Promise<void> {
    const [login, owner] = daemon.split('/');
    if (login !== (await this.#login)) return;
    // It fails if the user has closed it, or the daemon has gone and taken it along.
    await Promise.allSettled([this.#call(NOTIFICATIONS, 'CloseNotification', 'u', [id], owner)]);
  }

  disconnect(): void {
    this.#bus.disconnect();
  }

  async #handle(sender: unknown, id: unknown): Promise<Handle> {
    return { daemon: `${String(await this.#login)}/${String(sender)}`, id: Number(id) };
  }

  async #call(
    name: string,
    member: string,
    signature = '',
    body: unknown[] = [],
    destination = name,
  ): Promise<Message> {
    const path = `/${name.replaceAll('.', '/')}`;
    const message = new Message({ destination, path, interface: name, member, signature, body });
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<null>((resolve) => (timer = setTimeout(resolve, TIMEOUT_MS, null)));
    const reply = await Promise.race([this.#bus.call(message), this.#broken, late]).finally(() =>
      clearTimeout(timer),
    );
    if (!reply) throw new Error('no answer');
    return reply;
  }
}
