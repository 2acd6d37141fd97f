import { messageOf } from '@muster/protocol/errors';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
}

const SHOWN_MS = { good: 4000, bad: 15_000 };
/** Past it the oldest goes. */
const MAX_TOASTS = 4;

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function hide(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((each) => each !== gone) }));
}

export function toast(text: string, tone: Toast['tone'] = 'good'): void {
  const added = { text, tone };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((each) => each.text !== text), added].slice(-MAX_TOASTS),
  }));
  setTimeout(hide, SHOWN_MS[tone], added);
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), 'bad');
  }
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" role="log" aria-label="Messages">
      {useToasts().toasts.map((each) => (
        <div key={each.text} className="toast card row" data-tone={each.tone}>
          {each.tone === 'bad' ? <CircleAlert className="toned" /> : <CircleCheck className="toned" />}
          <span className="grow">{each.text}</span>
          <button className="button quiet icon" aria-label="Dismiss" onClick={() => hide(each)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
