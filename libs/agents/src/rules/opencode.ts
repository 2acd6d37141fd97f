import { StatusRules } from '../status-rules.ts';
import { IN_TURN, wrapped } from './parts.ts';

const r = String.raw;
/** No later message follows. Wide terminals have a sidebar, so nothing is anchored to the end of a line. */
const LAST_MESSAGE = r`(?![^]*^ {1,6}[▣┃])`;
/** The rest of a line with nothing on it but the sidebar or a toast. */
const BLANK = '(?: {12}.*| {3,}┃.*┃)?';

export const opencodeRules = StatusRules.parse({
  prompt: r`^(?<draft>(?: *┃.*\n)+) *┃  \S.*\n *╹▀.*`,
  notDraft: r`^ *┃(?:  Ask anything… "[^"]*"?)?|(?<=\S| ┃) {12,}\S.*`,
  screen: [
    {
      id: 'permission-dialog',
      state: 'permission',
      where: 'no-prompt',
      match: r`^  ┃ +(?:△ (?:Permission required|Always allow|Reject permission)|Allow once +Allow always)${LAST_MESSAGE.replace('┃', '')}`,
      detail: [
        r`△ Permission required.*\n  ┃ +\S (?<question>\S+(?: \S+)*)`,
        r`△ Permission required(?:.*\n)+?  ┃  \$ (?<command>.*(?:\n  ┃ {2,11}\S.*)*)`,
        r`(?<options>Allow once +Allow always +Reject)`,
      ],
    },
    {
      id: 'question-dialog',
      state: 'question',
      where: 'no-prompt',
      match: r`^  ┃ .*(?:\d\. (?:\[.\] )?Type your own answer|${wrapped('esc dismiss')})${LAST_MESSAGE.replace('┃', '')}`,
      detail: [r`(?<question>(?:^  ┃  \S.*\n)+)  ┃(?: {12}.*)?\n  ┃  1\. `],
    },
    { id: 'progress-bar', state: 'working', where: 'below-prompt', match: r`^ +(?:[■⬝]{3}|\[⋯\])` },
    {
      id: 'interrupted-footer',
      state: 'interrupted',
      where: 'above-prompt',
      weak: true,
      match: r`^ {5}▣ .*·\s+interrupted${LAST_MESSAGE}`,
    },
    {
      id: 'finished-footer',
      state: 'done',
      where: 'above-prompt',
      weak: true,
      match: r`^ {5}▣ .*·\s+\d[\d.]*(?:ms|[smh])\b${LAST_MESSAGE}`,
    },
    {
      // An error is a bare message in a box, between the prompt's box or the answer and the footer.
      id: 'error-box',
      state: 'error',
      where: 'above-prompt',
      weak: true,
      match: r`^(?:  ┃.*| {5}\S.*)\n${BLANK}\n  ┃${BLANK}\n(?<message>(?:  ┃  [^\s$#←→\u2800-\u28ff].*\n)+)  ┃${BLANK}\n${BLANK}\n {5}▣ ${LAST_MESSAGE}`,
    },
    { id: 'open-footer', state: 'rest', where: 'above-prompt', weak: true, match: `^ {5}▣ ${LAST_MESSAGE}` },
  ],
  topic: r`^OC \| (?<topic>.+)`,
  hooks: [
    {
      id: 'shown-prompt',
      when: { hook: r`^chat\.message$`, shown: '^true$' },
      state: 'working',
      conversation: 'switch',
    },
    { id: 'prompt', when: { hook: r`^chat\.message$` }, state: 'working', conversation: 'prompt' },
    {
      id: 'busy',
      when: { type: r`^session\.status$`, 'properties.status.type': '^(busy|retry)$' },
      state: 'working',
      during: IN_TURN,
    },
    { id: 'idle', when: { type: r`^session\.status$`, 'properties.status.type': '^idle$' }, state: 'done' },
    { id: 'permission-asked', when: { type: r`^permission\.asked$` }, state: 'permission' },
    { id: 'question-asked', when: { type: r`^question\.asked$` }, state: 'question' },
    {
      id: 'refused',
      when: { type: r`^(permission\.replied|question\.rejected)$`, 'properties.reply': '^(reject)?$' },
      state: 'interrupted',
      weak: true,
    },
    {
      id: 'answered',
      when: { type: r`^(permission|question)\.replied$` },
      state: 'working',
      during: IN_TURN,
    },
    {
      id: 'aborted',
      when: { type: r`^session\.error$`, 'properties.error.name': '^MessageAbortedError$' },
      state: 'interrupted',
    },
    { id: 'session-error', when: { type: r`^session\.error$` }, state: 'error', weak: true },
  ],
  hookFields: {
    conversation: ['properties.sessionID', 'input.sessionID'],
    tool: ['properties.permission'],
    command: ['properties.metadata.command', 'properties.metadata.filepath', 'properties.patterns.0'],
    question: ['properties.questions.0.question'],
    options: ['properties.questions.0.options.*.label'],
    message: ['properties.error.data.message'],
    errorCode: ['properties.error.data.statusCode', 'properties.error.name'],
  },
  // A refusal leaves no trace on the screen.
  ending: 'interrupted',
  answerMs: 400,
  // On its first turn, seconds can pass before it draws or reports anything.
  enterStartsTurn: true,
});
