import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { attempt } from './toasts.tsx';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Names a button that has only an icon. */
  label?: string;
  /** While its promise is pending the button ignores clicks. A failure is shown to the user. */
  onClick?(): unknown;
}

export function Button({ look, icon: Icon, label, onClick, className, children, ...rest }: Props): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const click = (): Promise<void> =>
    attempt(async () => {
      const result = isBusy ? undefined : onClick?.();
      if (!(result instanceof Promise)) return;
      setBusy(true);
      await result.finally(() => setBusy(false));
    });
  return (
    <button
      type="button"
      className={['button', look, !children && 'icon', className].filter(Boolean).join(' ')}
      aria-label={label}
      title={label}
      aria-disabled={isBusy || undefined}
      onClick={() => void click()}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
