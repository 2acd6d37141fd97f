/** The small parts of the design system. `base.css` styles plain fields and tables, and has the layout classes. */
import { age } from '@muster/face/wording';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect, useReducer } from 'react';
import { useConnection } from '../client/stores.ts';

export type Tone = 'muted' | 'accent' | 'attention' | 'working' | 'good' | 'bad';

interface Toned {
  tone?: Tone;
  children: ReactNode;
}

export function Badge({ tone = 'muted', title, children }: Toned & { title?: string }): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

export function Notice({ tone = 'attention', children }: Toned): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

/** A control with its label. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <span className="muted small">{hint}</span>}
    </label>
  );
}

/** What a view shows when it has nothing, with what to do about that. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** How long ago, such as `5m`. It wakes only when that can have changed. */
export function Age({ since }: { since: string }): ReactNode {
  const [ticks, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const elapsed = Math.max(0, Date.now() - Date.parse(since));
    const unit = elapsed < 60_000 ? 1000 : 60_000;
    // On the second, so that all ages change in one render.
    const timer = setTimeout(
      tick,
      Math.ceil((Date.now() + unit - (elapsed % unit)) / 1000) * 1000 - Date.now(),
    );
    return () => clearTimeout(timer);
  }, [since, ticks]);
  return (
    <time dateTime={since} title={new Date(since).toLocaleString()}>
      {age(since)}
    </time>
  );
}

export function shortPath(path: string): string {
  const home = useConnection.getState().welcome?.home ?? '';
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
