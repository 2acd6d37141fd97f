import { StatusRules } from '../status-rules.ts';
import { IN_TURN, wrapped } from './parts.ts';

const r = String.raw;
/** The rest of a box that ends the screen. A dialog replaces the input box; a quoted one does not. */
const LAST_BOX = r`.*(?:\n *│.*)*(?:\n *╰─+╯)?\z`;
/** No prompt, answer or tool follows. */
const LAST_MESSAGE = r`(?![^]*^(?: > |[✦╭]))`;

export const geminiRules = StatusRules.parse({
  prompt: r`^(?:▄+|╭?─+╮?)\n│? [>!*] (?<draft>.*(?:\n(?:│?  .*)?)*)\n(?:▀+|╰?─+╯?)(?=(?:\n(?: .*)?)*\z)(?![^]*^ *│)`,
  notDraft: r`│|^\s*Type your message or.*`,
  screen: [
    {
      id: 'question-dialog',
      state: 'question',
      match: r`^│ (?:Answer Questions|.*Enter a custom value|Enter to (?:select|submit) ·)${LAST_BOX}`,
      detail: [r`^(?<question>(?:│ (?!Answer Questions)\S.*│\n){1,9}?)(?:│ *▲? *│\n)*│ [● ] 1\.`],
    },
    {
      id: 'permission-dialog',
      state: 'permission',
      match: r`^│ [● ] \d\. (?:Allow once|${wrapped('No, suggest changes')})${LAST_BOX}`,
      detail: [
        r`^│ \? +(?<tool>Shell|\S+) *(?<command>\S.*?) +│`,
        r`^│ \? +Shell .*\n(?:│  .*\n)*│ ╭.*\n(?<command>(?:│ │.*\n)+)`,
        r`^│ (?<question>(?:Allow|Apply|Do you want) .*\?)`,
      ],
    },
    {
      // Trust and usage limits, during which the title is wrong. The user's own menus open at rest.
      id: 'other-dialog',
      state: 'question',
      during: ['starting', ...IN_TURN],
      match: r`^ ?│ +● +\d+\. ${LAST_BOX}`,
      detail: [r`^ ?╭─+╮\n(?: ?│ *│\n)* ?│ +(?<question>.*\S) +│`],
    },
    {
      id: 'spinner',
      state: 'working',
      where: 'above-prompt',
      match: r`^(?: [\u2800-\u28ff] |(?!✦|  ).*\(esc to cancel, \d).*(?:\n.*){0,2}\n─+(?:\n.*){0,3}\z`,
    },
    {
      id: 'error-line',
      state: 'error',
      where: 'above-prompt',
      weak: true,
      match: r`^✕ \[?(?<message>(?:.|\n(?=  \S))*?)(?:\]$|$(?!\n  \S))${LAST_MESSAGE}`,
    },
    {
      // In a small terminal, this advice is all that is left of an error.
      id: 'error-advice',
      state: 'error',
      where: 'above-prompt',
      weak: true,
      match: r`${wrapped('full for full details')}${LAST_MESSAGE}`,
    },
    {
      // The box of a tool that was cancelled comes after it.
      id: 'cancelled-line',
      state: 'interrupted',
      where: 'above-prompt',
      weak: true,
      match: r`^ℹ Request cancelled(?![^]*^(?: > |✦))`,
    },
    { id: 'answer', state: 'done', where: 'above-prompt', weak: true, match: `^✦ ${LAST_MESSAGE}` },
    {
      // Its mark has scrolled away.
      id: 'long-answer',
      state: 'done',
      where: 'above-prompt',
      during: ['working'],
      weak: true,
      match: r`\A${LAST_MESSAGE}\n*  +\S`,
    },
  ],
  // "Action Required" has no rule, because it also shows during a long, silent command.
  title: [
    { id: 'title-working', state: 'working', match: '^✦ ' },
    { id: 'title-ready', state: 'rest', match: '^◇ ' },
  ],
  hooks: [
    {
      id: 'cleared',
      when: { hook_event_name: '^SessionStart$', source: '^clear$' },
      state: 'idle',
      conversation: 'switch',
    },
    { id: 'prompt', when: { hook_event_name: '^BeforeAgent$' }, state: 'working', conversation: 'prompt' },
    { id: 'ask-user', when: { hook_event_name: '^BeforeTool$', tool_name: '^ask_user$' }, state: 'question' },
    {
      id: 'permission-request',
      when: { notification_type: '^ToolPermission$', 'details.type': '^(?!ask_user$)' },
      state: 'permission',
    },
    { id: 'tool', when: { hook_event_name: '^(Before|After)Tool$' }, state: 'working', during: IN_TURN },
    // It fires after an API error too, which only the screen tells apart.
    { id: 'after-agent', when: { hook_event_name: '^AfterAgent$' }, state: 'rest', weak: true },
  ],
  hookFields: {
    conversation: ['session_id'],
    transcript: ['transcript_path'],
    tool: ['details.toolName'],
    command: ['details.command', 'details.filePath'],
    question: ['tool_input.questions.0.question'],
    options: ['tool_input.questions.0.options.*.label'],
  },
  ending: 'done',
  startupMs: 350,
  answerMs: 550,
});
