import { diff, unifiedMergeView } from '@codemirror/merge';
import {
  Annotation,
  Compartment,
  EditorSelection,
  type EditorState,
  StateEffect,
  Transaction,
} from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type ReactElement, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { languageOf } from '../code/languages.ts';
import { extensionsFor } from './extensions.ts';

export interface Selected {
  /** The first and the last line, and the cursor's column. */
  first: number;
  last: number;
  column: number;
  text: string;
}

/** Where to put the cursor. Each new one is acted on once. */
export interface Jump {
  line: number | null;
  focus: boolean;
}

interface Props {
  path: string;
  text: string;
  /** The file as it is on disk, to show the text's differences from. */
  against: string | undefined;
  jump: Jump | undefined;
  onChange(text: string): void;
  onSelect(selected: Selected): void;
}

/** Marks a change that came from the disk or from another tab. */
const outside = Annotation.define<true>();
const comparison = new Compartment();
/** Past this, a diff is rough but quick. */
const DIFF = { timeout: 200 };

function selectedIn(state: EditorState): Selected {
  const { from, to, head } = state.selection.main;
  const lineAt = (position: number): number => state.doc.lineAt(position).number;
  const column = head - state.doc.lineAt(head).from + 1;
  return {
    first: lineAt(from),
    last: lineAt(Math.max(from, to - 1)),
    column,
    text: state.sliceDoc(from, to),
  };
}

function mergeButton(kind: 'accept' | 'reject', act: (event: MouseEvent) => void): HTMLElement {
  const button = Object.assign(document.createElement('button'), { name: kind, onclick: act });
  button.textContent = kind === 'accept' ? 'Mine' : 'Theirs';
  return button;
}

export function CodeView({ path, text, against, jump, onChange, onSelect }: Props): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [changed, selected] = [useEffectEvent(onChange), useEffectEvent(onSelect)];

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
      if (docChanged && !transactions.some((each) => each.annotation(outside))) changed(state.doc.toString());
      if (docChanged || selectionSet) selected(selectedIn(state));
    });
    const extensions = [extensionsFor(path, text), comparison.of([]), listener];
    const made = new EditorView({ parent: parent.current ?? undefined, doc: text, extensions });
    view.current = made;
    void languageOf(path).then(
      (language) => language && made.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    );
    return () => made.destroy();
  }, [path]);

  // Only what differs is replaced, so the cursor and the scroll stay where they are. Undo skips it: that
  // would take back the agent's work.
  useLayoutEffect(() => {
    const current = view.current?.state.doc.toString() ?? text;
    if (current === text) return;
    const changes = diff(current, text, DIFF).map((at) => ({
      from: at.fromA,
      to: at.toA,
      insert: text.slice(at.fromB, at.toB),
    }));
    view.current?.dispatch({ changes, annotations: [outside.of(true), Transaction.addToHistory.of(false)] });
  }, [text]);

  useLayoutEffect(() => {
    if (against === undefined) return;
    const merge = unifiedMergeView({ original: against, mergeControls: mergeButton, diffConfig: DIFF });
    view.current?.dispatch({ effects: comparison.reconfigure(merge) });
    return () => view.current?.dispatch({ effects: comparison.reconfigure([]) });
  }, [against]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || !jump) return;
    if (jump.line !== null) {
      const { from } = editor.state.doc.line(Math.min(jump.line, editor.state.doc.lines));
      editor.dispatch({
        selection: EditorSelection.cursor(from),
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
    }
    if (jump.focus) editor.focus();
  }, [jump]);

  return <div ref={parent} className="code-view" />;
}
