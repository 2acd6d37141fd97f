import { DrivingRules } from '@muster/agents/driving-rules';
import { loadRegistry } from '@muster/agents/registry';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import type { Output } from '@muster/protocol/catalog';
import type { Session } from '@muster/protocol/sessions';
import { isDialog } from '@muster/protocol/states';
import { frameSubject } from '@muster/protocol/subjects';
import type { Roster } from '../roster.ts';

export type Look = Output<'status.look'>;

/** What is known of how to drive an agent. */
export interface Habits extends DrivingRules {
  /** Whether its input box can be read, whether its dialogs can, and whether both can. */
  readable: boolean;
  knowsDialogs: boolean;
  guarded: boolean;
}

export function habitsOf({ home }: Context, agent: string | null): Habits {
  const manifest = loadRegistry(home.agents).manifests.find(({ id }) => id === agent);
  const readable = manifest?.status.prompt !== undefined;
  const knowsDialogs = manifest?.status.screen.some(({ state }) => isDialog(state)) ?? false;
  return {
    ...(manifest?.driving ?? DrivingRules.parse({})),
    readable,
    knowsDialogs,
    guarded: readable && knowsDialogs,
  };
}

/** One session's screen: look at it, write to what was seen, and sleep until there is reason to look again. */
export class Watch {
  readonly stop: Stop;
  #news = new Set<'frame' | 'session'>();
  #wake: (() => void) | undefined;

  constructor(
    private readonly context: Context,
    roster: Roster,
    readonly id: string,
  ) {
    const { bus } = context;
    const changed = (session: Session): void => void (session.id === id && this.stir());
    const frames = bus.subscribe(frameSubject(bus.machine, id), () => this.stir('frame'));
    roster.on('session', changed);
    this.stop = () => {
      frames();
      roster.off('session', changed);
    };
  }

  /** The roster trails the screen, so this has the status service weigh the frame of this moment. */
  look(): Promise<Look> {
    this.#news.clear();
    return this.context.bus.call('status.look', { id: this.id }, { repeatable: true });
  }

  /** False, with nothing written, if the screen has changed since that look. */
  async write(data: string, look: Look | undefined): Promise<boolean> {
    const request = { id: this.id, data, ifRevision: look?.revision };
    // A host that takes the terminal over counts revisions afresh, so the write must not wait for one.
    return (await this.context.bus.call('terminal.write', request, { once: true })).written;
  }

  stir(kind: 'frame' | 'session' = 'session'): void {
    this.#news.add(kind);
    this.#wake?.();
  }

  /** Resolves on news since the last look, or at a time. With `session`, a changed screen alone is no news. */
  async changed(scope: 'frame' | 'session', until: number): Promise<void> {
    const isNews = (): boolean => this.#news.has('session') || this.#news.has(scope);
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      timer = setTimeout(resolve, Math.max(1, until - Date.now())).unref();
      this.#wake = () => isNews() && resolve();
      this.#wake();
    });
    clearTimeout(timer);
    this.#news.clear();
  }
}
