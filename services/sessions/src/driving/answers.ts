import { setTimeout as sleep } from 'node:timers/promises';
import type { Input, Output } from '@muster/protocol/catalog';
import type { Choice } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { encodeKey, keyNamed } from '@muster/protocol/keys';
import type { Session } from '@muster/protocol/sessions';
import { isDialog } from '@muster/protocol/states';
import { pick, type Picked } from './choose.ts';
import type { Parts } from './courier.ts';
import { assertNoCommand, assertOccupant, assertRunning } from './guards.ts';
import type { Outbox } from './outbox.ts';
import { cleanText, lettersOf } from './text.ts';
import { type Habits, habitsOf, type Look, Watch } from './watch.ts';

/** For a whole answer, which ends before the caller's call would time out. */
const ANSWER_MS = 8000;
/** A key that someone pressed in the dialog may have answered it. Status has told by then. */
const KEY_MS = 1050;
/** A dialog can be drawn this long after it was announced. */
const DRAWN_MS = 2000;
/** Frames are thinned out, so during an answer the screen is also looked at this often. */
const LOOK_MS = 50;

function cleaned(choice: Choice): Choice {
  if (choice.kind === 'text') return { ...choice, text: cleanText(choice.text) };
  return choice.kind === 'deny' ? { ...choice, reason: cleanText(choice.reason ?? '') } : choice;
}

const wordsOf = (look: Look | undefined): string => lettersOf(look?.frame.lines.join('') ?? '');

/** One dialog being answered. Every write is bound to a frame that showed it. */
class Answering {
  readonly #deadline = Date.now() + ANSWER_MS;
  /** What the latest write was made to. */
  #written: Look | undefined;

  constructor(
    private readonly watch: Watch,
    private readonly name: string,
    private readonly dialog: string,
    private readonly habits: Habits,
  ) {}

  /** The dialog, drawn and untouched for long enough to be sure that nobody else has answered it. */
  ready(): Promise<Look> {
    return this.#until('does not show it in a form that Muster knows', (look) => {
      if (look.status.detail?.dialog !== this.dialog) throw tooLate(this.name);
      const touched = look.keyedAt > Date.parse(look.status.since) && Date.now() < look.keyedAt + KEY_MS;
      return look.dialog !== null && !touched;
    });
  }

  /** Gives the answer in words. */
  async press(picked: Picked, { status }: Look): Promise<string> {
    // A key that was ignored is not pressed again, since one that was only slow would then reach the next dialog.
    if (Date.now() < Date.parse(status.since) + DRAWN_MS + this.habits.dialogDelayMs)
      await sleep(this.habits.dialogDelayMs);
    await ('keys' in picked ? this.#press(picked.keys) : this.#choose(picked.index, picked.text));
    return picked.answer;
  }

  /** A dialog that outlasts its answer gets a new id, so an id alone confirms nothing. */
  async closed(first: Look): Promise<void> {
    const before = wordsOf(this.#written ?? first);
    await this.#until('still shows it after the answer', (look) => {
      const { state, detail } = look.status;
      if (!isDialog(state)) return true;
      return (detail?.dialog ?? this.dialog) !== this.dialog && wordsOf(look) !== before;
    });
  }

  async #choose(index: number, text: string | undefined): Promise<void> {
    const { frame, dialog } = await this.ready();
    const numbered = new RegExp(String.raw`^\W*${index + 1}\. `, 'm').test(frame.lines.join('\n'));
    if (this.habits.numberKeys && numbered && index < 9) await this.#press([String(index + 1)]);
    else await this.#walk(index, dialog?.selected);
    if (text !== undefined) await this.#fill(index, text);
  }

  async #walk(index: number, from = 0): Promise<void> {
    for (let at = from; at !== index;) {
      await this.#press([at < index ? 'down' : 'up']);
      at += at < index ? 1 : -1;
      await this.#until('does not move to that option', ({ dialog }) => dialog?.selected === at);
    }
    await this.#press(['enter']);
  }

  /** Keys that arrive together are taken for one paste, so each waits for the one before it to show. */
  async #fill(index: number, text: string): Promise<void> {
    const chosen = this.#written;
    await this.#until('opens no field for the text', ({ dialog, revision }) =>
      dialog?.selected === undefined ? revision !== chosen?.revision : dialog.selected === index,
    );
    await this.#write(() => `\x1b[200~${text}\x1b[201~`);
    const empty = wordsOf(this.#written);
    await this.#until('does not show the text', (look) => wordsOf(look) !== empty);
    await sleep(this.habits.enterDelayMs);
    await this.#press(['enter']);
  }

  #press(keys: string[]): Promise<void> {
    return this.#write(({ frame }) => keys.map((key) => encodeKey(keyNamed(key), frame.keyboard)).join(''));
  }

  async #write(data: (look: Look) => string): Promise<void> {
    this.#written = await this.#until('does not hold still', (look) => {
      if (look.status.detail?.dialog !== this.dialog) throw tooLate(this.name);
      if (look.draft)
        throw new MusterError(
          'refused',
          `${this.name} has a draft, which would take the keys. Attach to send or clear it.`,
        );
      return look.dialog !== null && this.watch.write(data(look), look);
    });
  }

  async #until(trouble: string, test: (look: Look) => boolean | Promise<boolean>): Promise<Look> {
    while (Date.now() < this.#deadline) {
      const look = await this.watch.look();
      if (await test(look)) return look;
      await this.watch.changed('frame', Date.now() + LOOK_MS);
    }
    throw new MusterError(
      'failed',
      `The dialog may not be answered: ${this.name} ${trouble}. Attach to see.`,
    );
  }
}

function tooLate(name: string): MusterError {
  return new MusterError(
    'refused',
    `That dialog in ${name} has been answered already. \`muster ls\` shows what it asks now.`,
  );
}

export class Answers {
  /** The dialogs that an answer is on its way to, as `session/dialog`. */
  readonly #taken = new Set<string>();

  constructor(
    private readonly parts: Parts,
    private readonly outbox: Outbox,
  ) {}

  async answer(request: Input<'sessions.answer'>): Promise<Output<'sessions.answer'>> {
    const { context, roster } = this.parts;
    const session = roster.find(request.session);
    const { id, name } = session;
    assertRunning(session);
    const watch = new Watch(context, roster, id);
    try {
      const { status } = await watch.look();
      assertOccupant({ name, ...status }, request.occupant);
      const dialog = request.dialog ?? status.detail?.dialog;
      if (dialog === undefined)
        throw new MusterError(
          'refused',
          `${name} has no open dialog; its state is ${status.state}. To prompt it, use \`muster send\`.`,
        );
      const claim = `${id}/${dialog}`;
      if (this.#taken.has(claim)) throw tooLate(name);
      this.#taken.add(claim);
      const answered = this.#give({ ...session, ...status }, watch, dialog, cleaned(request.choice));
      return { session: id, name, dialog, ...(await answered.finally(() => this.#taken.delete(claim))) };
    } finally {
      watch.stop();
    }
  }

  async #give(
    session: Session,
    watch: Watch,
    dialog: string,
    choice: Choice,
  ): Promise<Pick<Output<'sessions.answer'>, 'asked' | 'answer' | 'via'>> {
    const { name } = session;
    const habits = habitsOf(this.parts.context, session.agent);
    if (!habits.knowsDialogs)
      throw new MusterError(
        'refused',
        `Muster has no rules for what ${name} asks, so nothing was typed. Attach, or use \`muster keys\`.`,
      );
    const answering = new Answering(watch, name, dialog, habits);
    const before = await answering.ready();
    const { status, dialog: shown } = before;
    const reason = choice.kind === 'deny' ? choice.reason : undefined;
    if (reason) assertNoCommand(reason);
    const { decision } = await this.parts.context.bus.call('status.decide', {
      id: session.id,
      dialog,
      choice,
    });
    const asking = { name, state: status.state, options: shown?.options ?? [] };
    const answer = decision?.answer ?? (await answering.press(pick(choice, asking, habits), before));
    if (reason && !decision?.withReason)
      await this.outbox.post(session, { text: reason, occupant: this.outbox.occupantOf(session) }, 'first');
    await answering.closed(before);
    return { asked: status.detail?.text ?? '', answer, via: decision ? 'channel' : 'keys' };
  }
}
