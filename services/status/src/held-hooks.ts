import type { Decide, Decision } from '@muster/agents/hooks/decisions';
import type { Choice } from '@muster/protocol/driving';
import type { Dialog } from '@muster/verdict/dialog';
import type { Facts } from '@muster/verdict/words';

/** A hook and its dialog come this close together. Any other is let go, since it may be holding the agent up. */
const PAIRING_MS = 3000;
/** One more is let go at once. */
const MAX_HELD = 8;

interface Held {
  facts: Facts;
  decide: Decide;
  at: number;
  dialog?: string;
  release(output?: string): void;
}

const asksTheSame = (hook: Facts, other: Facts): boolean =>
  hook.tool !== undefined &&
  (['tool', 'command', 'question'] as const).every((fact) => !hook[fact] || hook[fact] === other[fact]);

/**
 * One session's hooks that wait for a decision. Each can answer only the dialog that it was paired with.
 * In any doubt a hook is let go with no decision, which leaves its dialog to the keys.
 */
export class HeldHooks {
  readonly #held = new Set<Held>();
  #open: { dialog: Dialog | undefined; drawn: boolean } = { dialog: undefined, drawn: false };

  /** Resolves with what the hook is to print. */
  hold(facts: Facts, decide: Decide, hungUp: AbortSignal): Promise<string | undefined> {
    const twins = [...this.#held].filter((held) => asksTheSame(facts, held.facts));
    for (const twin of twins) twin.release();
    if (twins.length > 0 || this.#held.size >= MAX_HELD || hungUp.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const release = (output?: string): void => {
        clearTimeout(timer);
        this.#held.delete(held);
        resolve(output);
      };
      const held: Held = { facts, decide, at: Date.now(), release };
      const timer = setTimeout(() => held.dialog ?? release(), PAIRING_MS);
      hungUp.addEventListener('abort', () => release());
      this.#held.add(held);
      this.follow(this.#open.dialog, this.#open.drawn);
    });
  }

  /** An agent does not end the hook of a dialog that was allowed at the keyboard, so this does. */
  follow(dialog: Dialog | undefined, drawn: boolean): void {
    this.#open = { dialog, drawn };
    const open = dialog?.answered ? undefined : dialog;
    for (const held of this.#held) {
      const fits = open && asksTheSame(held.facts, open.facts);
      if (held.dialog !== undefined && !(fits && held.dialog === open.id)) held.release();
      else if (fits && drawn && held.at < open.openedAt + PAIRING_MS) held.dialog = open.id;
    }
  }

  decide(dialog: string, choice: Choice): Decision | undefined {
    const held = [...this.#held].find((each) => each.dialog === dialog);
    const decision = held?.decide(choice);
    if (decision) held?.release(decision.output);
    return decision;
  }

  releaseAll(): void {
    for (const held of this.#held) held.release();
  }
}
