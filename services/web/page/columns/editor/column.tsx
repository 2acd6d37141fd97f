import { revealed } from '@muster/protocol/text';
import type { Workspace } from '@muster/protocol/workspaces';
import { FileCode, FilePlus, FolderTree, X } from 'lucide-react';
import { type ReactNode, useReducer, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { bus } from '../../client/bus.ts';
import { useCall } from '../../client/hooks.ts';
import { useChanges } from '../../state/changes.ts';
import { useIsPhone } from '../../state/preferences.ts';
import { useSettled } from '../../state/typing.ts';
import { Button } from '../../ui/button.tsx';
import { ask } from '../../ui/dialog.tsx';
import { Pending, SearchField } from '../../ui/lists.tsx';
import { Empty } from '../../ui/parts.tsx';
import type { ColumnProps } from '../kind.ts';
import { useDrafts } from './drafts.ts';
import { discard, OpenFile } from './file.tsx';
import { addTab, closeTab, openFile, useTabs } from './tabs.ts';
import { Folder, Found, walk } from './tree.tsx';
import '../code/code.css';
import './editor.css';

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function Tab({
  workspace,
  path,
  label,
  isActive,
  isUnsaved,
}: {
  workspace: string;
  path: string;
  label: string;
  isActive: boolean;
  isUnsaved: boolean;
}): ReactNode {
  const close = async (): Promise<void> => {
    if (await discard(workspace, path)) closeTab(workspace, path);
  };
  return (
    <li className="editor-tab" data-active={isActive} ref={isActive ? reveal : undefined}>
      <button
        className="row"
        title={revealed(path)}
        aria-current={isActive || undefined}
        onClick={() => openFile(workspace, path)}
      >
        <span className="clip">{label}</span>
        {isUnsaved && <span className="dot" data-tone="accent" role="img" aria-label="unsaved" />}
      </button>
      <Button look="quiet" icon={X} label={`Close ${label}`} onClick={close} />
    </li>
  );
}

/** Only the row of tabs scrolls: `scrollIntoView` would move the whole strip of columns too. */
function reveal(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft + tab.offsetWidth - tab.parentElement.clientWidth });
}

function Editor({
  place,
  params,
  setParams,
  workspace: { id: workspace, kind, path: root },
}: ColumnProps & { workspace: Workspace }): ReactNode {
  const tabs = useTabs(workspace);
  const unsaved = useDrafts(
    useShallow(({ drafts }) =>
      [...(drafts?.values() ?? [])].filter((each) => each.workspace === workspace).map(({ path }) => path),
    ),
  );
  const paths = [...new Set([...tabs.paths, ...unsaved])];
  const active = paths.find((path) => path === tabs.active) ?? paths[0];
  const [round, advance] = useReducer((count: number) => count + 1, 0);
  // Reading the status is also what has git watch the checkout.
  const status = useCall('git.status', kind === 'folder' ? undefined : { path: root });
  useChanges(place, () => {
    advance();
    status.reload();
  });
  const [query, setQuery] = useState('');
  const text = useSettled(query);
  const isPhone = useIsPhone();
  const hasTree = !active || (params.tree ?? (isPhone ? 'off' : 'on')) === 'on';

  const onOpen = (path: string, line?: number): void => {
    if (isPhone) setParams({ tree: 'off' });
    openFile(workspace, path, { line });
  };
  const create = async (): Promise<void> => {
    const value = active?.slice(0, active.lastIndexOf('/') + 1) ?? '';
    const path = (
      await ask({
        title: 'New file',
        text: 'Its path from the top of the workspace.',
        action: 'Create',
        value,
      })
    )?.trim();
    if (!path) return;
    await bus.call('workspaces.save', { workspace, path, text: '', version: null });
    advance();
    onOpen(path.replace(/^(\.\/)+/, ''));
  };
  const labelOf = (path: string): string =>
    revealed(
      paths.some((each) => each !== path && nameOf(each) === nameOf(path))
        ? path.split('/').slice(-2).join('/')
        : nameOf(path),
    );

  return (
    <div className="editor">
      <div className="editor-side" hidden={!hasTree} onKeyDown={walk}>
        <div className="editor-find row">
          <SearchField
            label="Search files"
            data-focus={active ? undefined : true}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          <Button look="quiet" icon={FilePlus} label="New file" onClick={create} />
          {isPhone && active && (
            <Button look="quiet" icon={X} label="Hide the files" onClick={() => setParams({ tree: 'off' })} />
          )}
        </div>
        <div className="editor-files" role="group" aria-label="Files" tabIndex={0}>
          {text && <Found workspace={workspace} text={text} onOpen={onOpen} />}
          <div hidden={text !== ''}>
            <Folder
              folder=""
              workspace={workspace}
              active={active}
              round={round}
              changed={status.data?.files.map(({ path }) => path) ?? []}
              onOpen={onOpen}
            />
          </div>
        </div>
      </div>
      <div className="editor-main" hidden={isPhone && hasTree}>
        {active ? (
          <div className="editor-tabs">
            <Button
              look="quiet"
              icon={FolderTree}
              label={hasTree ? 'Hide the files' : 'Show the files'}
              onClick={() => setParams({ tree: hasTree ? 'off' : 'on' })}
            />
            <ul aria-label="Open files">
              {paths.map((path) => (
                <Tab
                  key={path}
                  workspace={workspace}
                  path={path}
                  label={labelOf(path)}
                  isActive={path === active}
                  isUnsaved={unsaved.includes(path)}
                />
              ))}
            </ul>
          </div>
        ) : (
          <Empty icon={FileCode} title="No file is open">
            <p>
              Choose one, or have the agent show one with <code>muster open</code>.
            </p>
          </Empty>
        )}
        {paths.map((path) => (
          // Each stays mounted, with its history and its scroll.
          <div
            key={path}
            className="editor-pane"
            inert={path !== active}
            onFocus={() => addTab(workspace, path)}
          >
            <OpenFile
              place={place}
              workspace={workspace}
              path={path}
              round={path === active ? round : undefined}
            />
          </div>
        ))}
      </div>
    </div>
  );
}

export default function EditorColumn(props: ColumnProps): ReactNode {
  const isLoaded = useDrafts(({ drafts }) => drafts !== undefined);
  const { workspace } = props.place;
  return isLoaded && workspace ? <Editor {...props} workspace={workspace} /> : <Pending />;
}
