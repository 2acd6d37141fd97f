import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';

/** A modal, open for as long as it is rendered. The browser traps the focus and gives it back. */
export function Dialog({
  label,
  onClose,
  children,
}: {
  label: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-label={label}
      onCancel={onClose}
      onMouseDown={({ target }) => target === ref.current && onClose()}
    >
      {children}
    </dialog>
  );
}

interface Question {
  title: string;
  text?: string;
  /** The word on the button that agrees. */
  action: string;
  /** Asks for a line of text, which starts as this. */
  value?: string;
}

const useQuestion = create<{ open?: Question & { settle(answer?: string): void } }>(() => ({}));

/** Gives the text that was entered, or nothing if the user backed out. */
export function ask(question: Question): Promise<string | undefined> {
  useQuestion.getState().open?.settle();
  return new Promise((resolve) => {
    const settle = (answer?: string): void => {
      useQuestion.setState({ open: undefined });
      resolve(answer);
    };
    useQuestion.setState({ open: { ...question, settle } });
  });
}

export async function confirm(question: Omit<Question, 'value'>): Promise<boolean> {
  return (await ask(question)) !== undefined;
}

export function Questions(): ReactNode {
  const { open } = useQuestion();
  if (!open) return null;
  const { title, text, action, value, settle } = open;
  return (
    <Dialog key={title} label={title} onClose={() => settle()}>
      <form className="dialog-body stack" action={(form) => settle(String(form.get('answer') ?? ''))}>
        <h2>{title}</h2>
        {text && <p className="muted">{text}</p>}
        {value !== undefined && (
          <input name="answer" aria-label={title} defaultValue={value} required autoComplete="off" />
        )}
        <div className="actions">
          <Button onClick={() => settle()}>Cancel</Button>
          <Button type="submit" look="primary">
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
