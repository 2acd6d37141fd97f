/** What goes on while no editor is shown: `muster open` is followed, and clean-up is told of unsaved edits. */
import type { ShownFile } from '@muster/protocol/files';
import { revealed } from '@muster/protocol/text';
import { bus } from '../../client/bus.ts';
import { useConnection, useViews } from '../../client/stores.ts';
import { placeAt, useRoster } from '../../state/roster.ts';
import { useRoute } from '../../state/route.ts';
import { toast } from '../../ui/toasts.tsx';
import { useDrafts } from './drafts.ts';
import { addTab, changeTabs, openFile, tabsOf } from './tabs.ts';

/** A report lapses unless it is repeated. */
const REPEAT_MS = 60_000;
const MAX_REPORTED = 1000;
/** An older `muster open` gets its tab and no message. */
const RECENT_MS = 10_000;

function show(workspace: string, name: string, { path, line, time }: ShownFile): void {
  const isHere = placeAt(useRoute.getState())?.workspace?.id === workspace;
  // Changing the tab would send the user's next keys to another file.
  const isTyping = isHere && document.hasFocus() && document.activeElement?.closest('.cm-editor');
  changeTabs(workspace, { shown: time });
  if (isTyping) addTab(workspace, path);
  else openFile(workspace, path, { line, focus: false });
  const isInSight = isHere && !isTyping && !document.documentElement.classList.contains('phone');
  if (!isInSight && Date.now() - Date.parse(time) < RECENT_MS)
    toast(`${revealed(path)}${line ? `:${line}` : ''} is in the editor of ${name}.`);
}

function followShown(): void {
  for (const { workspace, files } of useViews.getState().shown?.values() ?? []) {
    const fresh = files.filter(({ time }) => time > (tabsOf(workspace).shown ?? ''));
    const place =
      fresh.length > 0 && useRoster.getState().isReady && placeAt({ name: 'w', argument: workspace });
    if (place) for (const file of fresh) show(workspace, place.name, file);
  }
}

let reported: string[] = [];
let repeat: ReturnType<typeof setTimeout> | undefined;

function reportUnsaved(again = false): void {
  const { workspaces } = useViews.getState();
  const files = [...(useDrafts.getState().drafts?.values() ?? [])]
    .slice(0, MAX_REPORTED)
    .flatMap(({ workspace, path }) => {
      const root = workspaces?.get(workspace)?.path;
      return root ? `${root}/${path}` : [];
    });
  if (!bus.connected || (files.join() === reported.join() && !(again && files.length > 0))) return;
  reported = files;
  clearTimeout(repeat);
  if (files.length > 0) repeat = setTimeout(reportUnsaved, REPEAT_MS, true);
  const editor = useConnection.getState().welcome?.device ?? '';
  // One that fails is made good by the next.
  void Promise.allSettled([bus.call('workspaces.editing', { editor, files }, { repeatable: true })]);
}

export function startEditorBackground(): void {
  bus.watch('shown');
  useViews.subscribe(() => {
    followShown();
    reportUnsaved();
  });
  useDrafts.subscribe(() => reportUnsaved());
  bus.whileConnected(() => reportUnsaved(true));
}
