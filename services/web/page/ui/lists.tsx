/** Parts for views that list and search. */
import { revealed } from '@muster/protocol/text';
import { LoaderCircle, Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Notice } from './parts.tsx';
import './lists.css';

export function SearchField({ label, ...rest }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <div className="search-field">
      <Search className="muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={1000}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        {...rest}
      />
    </div>
  );
}

/** What stands in for an answer: why there is none, or a sign that it is on its way. */
export function Pending({ error }: { error?: string | undefined }): ReactNode {
  if (error) return <Notice tone="bad">{error}</Notice>;
  return (
    <div className="pending late muted" role="status">
      <LoaderCircle />
      <span className="unseen">Loading</span>
    </div>
  );
}

/** As much as is shown before a match, so that the match is in sight. */
const LEAD = 32;

/** One line, with the first place marked at which it holds a text. */
export function Marked({ line, text }: { line: string; text: string }): ReactNode {
  const shown = revealed(line).trim();
  const at = text ? shown.toLowerCase().indexOf(text.toLowerCase()) : -1;
  if (at < 0) return shown;
  return (
    <>
      {at > LEAD ? `…${shown.slice(at - LEAD / 2, at)}` : shown.slice(0, at)}
      <mark>{shown.slice(at, at + text.length)}</mark>
      {shown.slice(at + text.length)}
    </>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="section">
      <div className="row wrap">
        <h2 className="grow">{title}</h2>
        {aside}
      </div>
      {children}
    </div>
  );
}
