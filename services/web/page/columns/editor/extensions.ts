import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

const PROSE = /\.(md|markdown|mdx|txt|rst)$/i;

/** As the file's first indented line has it. A space before a star is a comment's. */
function indentOf(text: string): string {
  return /^(\t| {4}(?! )| {2})/m.exec(text.slice(0, 20_000))?.[1] ?? '  ';
}

/** How every file is edited. The colours are in the style sheet, so that they follow the theme. */
export function extensionsFor(path: string, text: string): Extension {
  return [
    // Or a lone carriage return would become a line end in the next save.
    EditorState.lineSeparator.of('\n'),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
    EditorState.allowMultipleSelections.of(true),
    EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0', 'data-focus': '' }),
    PROSE.test(path) ? EditorView.lineWrapping : [],
    indentUnit.of(indentOf(text)),
    lineNumbers(),
    history(),
    drawSelection(),
    indentOnInput(),
    bracketMatching(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    syntaxHighlighting(classHighlighter),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
  ];
}
