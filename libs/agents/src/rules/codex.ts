import { OSC_7501_RULES, StatusRules } from '../status-rules.ts';
import { IN_TURN, LAST_ITEM, wrapped } from './parts.ts';

const r = String.raw;
/** A quoted dialog has the input box under it, which a real one replaces. */
const CHOICE = r`^ *› \d+\. .*(?![^]*^›)`;

export const codexRules = StatusRules.parse({
  // The box has rules around it when Codex does not know the terminal's colours.
  prompt: r`^(?:─+\n)?›(?! \d+\. )(?<draft>.*(?:\n  .+)*)(?:\n─+)?(?=${LAST_ITEM})`,
  notDraft: r`^ Ask Codex to do anything$`,
  screen: [
    {
      id: 'question-dialog',
      state: 'question',
      match: r`^  Question \d+/\d+.*(?![^]*^›)\n+(?<question>(?:.+\n)+)|${wrapped('enter to submit (?:answer|all)')}.*(?:\n  .*){0,3}\z`,
    },
    {
      id: 'permission-dialog',
      state: 'permission',
      match: r`\A(?=[^]*${wrapped('esc to cancel')}.*(?:\n  .*){0,2}\z)[^]*${CHOICE}`,
      detail: [
        r`^  (?<question>(?:Would you like to|Do you want to|Allow the) [^?]{0,300}\?)`,
        r`^  Destination:\s+(?<command>.+)`,
        r`^  \$ (?<command>.*(?:\n  .+)*)`,
      ],
    },
    {
      id: 'plan-dialog',
      state: 'permission',
      match: r`^  (?<question>Implement this plan\?)[^]*${CHOICE}`,
    },
    {
      id: 'other-dialog',
      state: 'question',
      during: ['starting', ...IN_TURN],
      weak: true,
      match: r`^› \d+\. .*(?![^]*^›)`,
      detail: [r`\A\s*(?<question>.+)`, r`(?<question>Trust this folder\?)`],
    },
    // The input box is drawn at once, but the model's name under it only when Codex can take a prompt.
    { id: 'loading', state: 'unknown', during: ['starting'], where: 'below-prompt', match: r`\A[^·]*\z` },
    { id: 'interrupt-hint', state: 'working', where: 'below-prompt', match: '(?:^  |· )esc to int' },
    {
      id: 'status-line',
      state: 'working',
      where: 'above-prompt',
      match: r`^[•◦] .*\((?:\d+[hm] )*\d+s • esc.*${LAST_ITEM}`,
    },
    {
      id: 'interrupted-line',
      state: 'interrupted',
      where: 'above-prompt',
      weak: true,
      match: r`^■ Conversation interrupted.*(?![^]*^[›•■])`,
    },
    {
      id: 'error-line',
      state: 'error',
      where: 'above-prompt',
      weak: true,
      match: r`^■ (?<message>.*(?:\n.+)*)(?![^]*^[›•■])`,
    },
    {
      id: 'finished-line',
      state: 'done',
      where: 'above-prompt',
      weak: true,
      match: r`^[▸ ─] Worked for \d(?![^]*^›)`,
    },
  ],
  title: [
    // It also spins for a moment at start-up, so it cannot start a turn.
    { id: 'title-spinner', state: 'working', during: IN_TURN, match: r`^[\u2800-\u28ff] ` },
    { id: 'title-still', state: 'rest', match: r`^[\p{L}\p{N}._~/]` },
  ],
  topic: r`^(?:[\u2800-\u28ff] |\[ . \] Action Required \| )?(?<topic>[\p{L}\p{N}][^|]*) \| `,
  osc7501: [
    { id: 'osc-startup', when: { id: '^startup/', state: '^blocked$' }, state: 'question' },
    { id: 'osc-startup-over', when: { id: '^startup/' }, state: 'unknown' },
    ...OSC_7501_RULES,
  ],
  hooks: [
    // After /new or /resume, the conversation is first named with its first prompt.
    {
      id: 'prompt',
      when: { hook_event_name: '^UserPromptSubmit$' },
      state: 'working',
      conversation: 'prompt',
    },
    { id: 'session-end', when: { hook_event_name: '^SessionEnd$' }, conversation: 'leave' },
    {
      id: 'ask-user',
      when: { hook_event_name: '^PreToolUse$', tool_name: '^request_user_input$' },
      state: 'question',
    },
    { id: 'permission-request', when: { hook_event_name: '^PermissionRequest$' }, state: 'permission' },
    { id: 'tool', when: { hook_event_name: '^(Pre|Post)ToolUse$' }, state: 'working', during: IN_TURN },
    { id: 'stop', when: { hook_event_name: '^Stop$' }, state: 'done', weak: true },
    { id: 'interrupt', when: { hook_event_name: '^Interrupt$' }, state: 'interrupted' },
  ],
  hookFields: {
    conversation: ['session_id'],
    transcript: ['transcript_path'],
    tool: ['tool_name'],
    command: ['tool_input.command'],
    question: ['tool_input.questions.0.question'],
    options: ['tool_input.questions.0.options.*.label'],
  },
  ending: 'done',
  answerMs: 400,
});
