/** The workspace's files: as a tree whose folders are read when opened, or those that a search finds. */
import type { FolderEntry } from '@muster/protocol/files';
import { revealed } from '@muster/protocol/text';
import { ChevronRight, File } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { useCall } from '../../client/hooks.ts';
import { useLast } from '../../state/typing.ts';
import { Marked, Pending } from '../../ui/lists.tsx';

interface Shared {
  workspace: string;
  active: string | undefined;
  /** Counts the changes to the workspace. */
  round: number;
  /** The paths that have uncommitted changes. A wholly new folder ends in a slash. */
  changed: string[];
  onOpen(path: string, line?: number): void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The arrows go through the rows, and open and close a folder. */
export function walk(event: KeyboardEvent<HTMLElement>): void {
  const [target, step] = [event.target as HTMLElement, STEPS[event.key]];
  if (event.key === { true: 'ArrowLeft', false: 'ArrowRight' }[target.ariaExpanded ?? '']) target.click();
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, .tree-row')];
  stops[stops.indexOf(target) + step]?.focus();
}

function Entry({ entry, folder, ...shared }: Shared & { entry: FolderEntry; folder: string }): ReactNode {
  const [path, isFolder] = [folder + entry.name, entry.kind === 'folder'];
  const holdsActive = shared.active?.startsWith(`${path}/`) ?? false;
  const [isOpen, setOpen] = useState(holdsActive);
  useEffect(() => void (holdsActive && setOpen(true)), [holdsActive, shared.active]);
  const isChanged = shared.changed.some(
    (each) => each === path || each.startsWith(`${path}/`) || (each.endsWith('/') && path.startsWith(each)),
  );
  return (
    <li>
      <button
        className="tree-row"
        tabIndex={-1}
        style={{ paddingLeft: 12 * path.split('/').length - 6 }}
        aria-expanded={isFolder ? isOpen : undefined}
        aria-current={path === shared.active || undefined}
        onClick={() => (isFolder ? setOpen(!isOpen) : shared.onOpen(path))}
      >
        {isFolder ? <ChevronRight /> : <File />}
        <span className="grow clip">{revealed(entry.name)}</span>
        {isChanged && <span className="dot" data-tone="attention" title="Uncommitted changes" />}
      </button>
      {isFolder && isOpen && <Folder folder={`${path}/`} {...shared} />}
    </li>
  );
}

export function Folder({ folder, ...shared }: Shared & { folder: string }): ReactNode {
  const { data, error, reload } = useCall('workspaces.folder', { workspace: shared.workspace, path: folder });
  const [first] = useState(shared.round);
  useEffect(() => void (shared.round !== first && reload()), [shared.round]);
  if (!data) return error && <Pending error={error} />;
  return (
    <ul>
      {data.entries.map((entry) => (
        <Entry key={entry.name} entry={entry} folder={folder} {...shared} />
      ))}
      {data.total > data.entries.length && (
        <li className="tree-note">and {data.total - data.entries.length} more, which a search finds</li>
      )}
    </ul>
  );
}

export function Found({
  workspace,
  text,
  onOpen,
}: Pick<Shared, 'workspace' | 'onOpen'> & { text: string }): ReactNode {
  const { data, error } = useCall('workspaces.search', { workspace, text });
  const found = useLast(data);
  if (error || !found) return <Pending error={error} />;
  const { paths, matches, truncated } = found;
  return (
    <ul>
      {paths.map((path) => (
        <li key={path}>
          <button className="tree-row" tabIndex={-1} title={revealed(path)} onClick={() => onOpen(path)}>
            <File />
            <span className="clip">
              <Marked line={path} text={text} />
            </span>
          </button>
        </li>
      ))}
      {matches.map(({ path, line, text: whole }, index) => (
        <li key={`${path}:${line}`}>
          {matches[index - 1]?.path !== path && (
            <div className="tree-note clip" title={revealed(path)}>
              {revealed(path)}
            </div>
          )}
          <button className="tree-row small" tabIndex={-1} onClick={() => onOpen(path, line)}>
            <span className="muted">{line}</span>
            <span className="clip">
              <Marked line={whole} text={text} />
            </span>
          </button>
        </li>
      ))}
      {paths.length + matches.length === 0 && <li className="tree-note">No file has that.</li>}
      {truncated && <li className="tree-note">There are more. Narrow the search.</li>}
    </ul>
  );
}
