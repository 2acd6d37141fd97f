import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { bus } from '../client/bus.ts';
import { useConnection } from '../client/stores.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Notice } from '../ui/parts.tsx';

const secretIn = (link: string): string | undefined => /#pair=([\w-]{1,200})/.exec(link)?.[1];

/** Connects, with the secret in the address if there is one. That is wiped, also from the history. */
export function connectByAddress(): void {
  const connect = (): void => {
    const secret = secretIn(location.hash);
    if (secret) history.replaceState(null, '', '/');
    bus.connect(secret);
  };
  addEventListener('hashchange', () => secretIn(location.hash) && connect());
  connect();
}

const PROBLEMS: Record<string, string> = {
  'bad-link': 'That link was used already, or has expired.',
  'no-storage': 'This browser lets the page store nothing. Allow site data for it, then reload.',
};

/** An installed app may have storage of its own and no address bar, so a link can be pasted here. */
export function Pairing(): ReactNode {
  const problem = PROBLEMS[useConnection().state];
  return (
    <main className="gate">
      <h1 className="unseen">Muster</h1>
      <Empty icon={KeyRound} title="This browser is not paired">
        <p>
          Run <code>muster web</code> on the machine, or <code>muster web pair</code> for a phone. Open the
          link that it prints, or paste it here.
        </p>
        <form className="row" action={(form) => bus.connect(secretIn(String(form.get('link'))))}>
          <input
            name="link"
            aria-label="Link"
            placeholder="http://…/#pair=…"
            pattern=".*#pair=.+"
            required
            autoComplete="off"
          />
          <Button type="submit" look="primary">
            Pair
          </Button>
        </form>
        {problem && <Notice tone="bad">{problem}</Notice>}
      </Empty>
    </main>
  );
}
