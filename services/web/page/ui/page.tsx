import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsPhone } from '../state/preferences.ts';
import { href } from '../state/route.ts';

/** The bar at the top. On a phone it leads back to the list. */
export function PageHead({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="page-head">
      {useIsPhone() && (
        <a className="button quiet icon" href={href('')} aria-label="Back to the list">
          <ChevronLeft />
        </a>
      )}
      <h1 className="clip">{title}</h1>
      {children}
    </header>
  );
}

interface Props {
  title: string;
  /** At the right of the bar. */
  actions?: ReactNode;
  /** Uses the whole width, where the default is a column for reading. */
  wide?: boolean;
  children: ReactNode;
}

/** The frame of a full-page view. */
export function Page({ title, actions, wide, children }: Props): ReactNode {
  return (
    <div className="page">
      <PageHead title={title}>
        <span className="grow" />
        {actions}
      </PageHead>
      <div className={wide ? 'page-body wide' : 'page-body'}>{children}</div>
    </div>
  );
}
