import { OSC_7501_RULES, StatusRules } from '../status-rules.ts';
import { IN_TURN, LAST_ITEM, wrapped } from './parts.ts';

const r = String.raw;
/** Older versions print the line that closes a turn after an interrupt or an error too. */
const LAST_RESULT = r`(?:\n(?:[ ✻].*)?)*\z`;
const DRAFT_IN_THE_WAY = wrapped('(?:Send or clear your message|You can answer in a moment)');
const QUESTION = [r`^ *(?:Ask · |←? *[☐☒] ).*\n+(?<question>(?:.+\n)+?)\n* *(?:❯ )?1\. `];

/** Claude Code indents an answer by two columns, so what starts further left cannot be quoted text. */
export const claudeRules = StatusRules.parse({
  // A draft that is too tall scrolls, and the box's rules then say how much is hidden.
  prompt: r`^(?:─{4}.*\n[❯!]|─{3} ↑ \d.*\n)(?<draft>.*(?:\n(?:  .*)?)*)\n─{3}(?:─| ↓).*`,
  notDraft: r`^\s*(?:Press up to edit queued messages|Send a message to try again)$`,
  screen: [
    {
      id: 'permission-dialog',
      state: 'permission',
      match: r`^ Do you want to (?:.*\n){1,5}? (?:❯| ) 1\. |^ (?:tab to amend ·|Esc to cancel · Tab to amend)`,
      detail: [
        r`^─+\n (?<tool>[^ ·].*?)(?: command)?(?: ·.*)?$`,
        r`^ (?<question>Do you want to [^?]{0,300}\?)`,
        r`^─+\n Bash command.*\n(?:.*\n)*?╌+\n(?<command>(?:(?: .*)?\n)+?)╌`,
        r`^─+\n (?:Edit|Create|Overwrite|Write) file.*\n+ (?<command>.+)`,
      ],
    },
    {
      id: 'plan-dialog',
      state: 'permission',
      where: 'no-prompt',
      match: r`${wrapped('Would you like to proceed')}\?\s+(?:❯ )?1\. .*${LAST_ITEM}`,
      detail: [r`(?<question>Ready to code\?)`],
    },
    {
      id: 'question-dialog',
      state: 'question',
      where: 'no-prompt',
      match: r`(?:\d\. (?:\[.\] )?Type something|^ *Ask · |^ *←? *[☐☒] )(?![^]*^[●⏺✻])[^]*${wrapped('(?:[Ee]nter to select|[Ee]sc to cancel|submit your answers)')}`,
      detail: QUESTION,
    },
    {
      id: 'question-behind-draft',
      state: 'question',
      where: 'above-prompt',
      match: r`\d\. (?:\[.\] )?Type something(?:.*\n){1,8}  ${DRAFT_IN_THE_WAY}.*${LAST_ITEM}`,
      detail: QUESTION,
    },
    {
      id: 'dialog-behind-draft',
      state: 'permission',
      where: 'above-prompt',
      match: r`^  ${DRAFT_IN_THE_WAY}.*${LAST_ITEM}`,
    },
    {
      // The user's own menus look the same, but open at rest or leave the title spinning.
      id: 'other-dialog',
      state: 'question',
      where: 'no-prompt',
      during: ['starting', ...IN_TURN],
      weak: true,
      match: r`^ +❯ \S.*${LAST_ITEM}`,
      detail: [r`^─+\n+ *(?<question>\S.*)`, r`(?<options>(?:^   \S.*\n)*^ ❯ .*(?:\n   \S.*)*)`],
    },
    {
      // It stands in for a dialog just after a key. If no more keys come, the dialog follows in about 0.5 s.
      id: 'permission-pending',
      state: 'permission',
      where: 'above-prompt',
      during: IN_TURN,
      weak: true,
      afterMs: 600,
      match: r`^  Waiting for permission….*${LAST_ITEM}`,
    },
    { id: 'interrupt-hint', state: 'working', where: 'below-prompt', match: '(?:^  |· )esc to int' },
    {
      id: 'spinner',
      state: 'working',
      where: 'above-prompt',
      match: r`^[^\s\w❯●⏺∷] (?:[^·\n]*…(?: \(|$)|Waiting for \d+ background|.* · [Rr]etrying).*${LAST_ITEM}`,
    },
    {
      id: 'interrupted-line',
      state: 'interrupted',
      where: 'above-prompt',
      weak: true,
      match: r`^(?:(?:∷|  ⎿)\s+(?:Interrupted ·|(?:User r|R)ejected (?:write|update) to )|[●⏺] (?:User d|D)eclined to answer).*${LAST_RESULT}`,
    },
    {
      id: 'error-line',
      state: 'error',
      where: 'above-prompt',
      weak: true,
      match: r`^(?:[∷●⏺] (?=(?:Please run /login · )?API Error)|(?:∷|  ⎿)\s+(?=API Error|Invalid API key|Credit balance|Not logged in|You.ve hit your|.{0,24}limit reached))(?<message>.*(?:\n {2,5}\S.*)*)${LAST_RESULT}`,
    },
    {
      id: 'finished-line',
      state: 'done',
      where: 'above-prompt',
      weak: true,
      match: r`^(?:✻ \S+ for \d|  ⎿\s+Compacted).*${LAST_ITEM}`,
    },
    {
      id: 'empty-transcript',
      state: 'idle',
      weak: true,
      match: r`^.*Claude Code v\d.*\n.*\n.*(?:\n(?: .*|❯ /clear)?)*\n─+\n❯(?:\sTry ".*)?\n─`,
    },
  ],
  title: [
    { id: 'title-spinner', state: 'working', match: r`^[◐◑◒◓\u2800-\u28ff] ` },
    { id: 'title-still', state: 'rest', match: '^✳ ' },
  ],
  topic: r`^(?:[^\p{L}\p{N}] )?(?!Claude Code$)(?<topic>[\p{L}\p{N}].*)`,
  osc7501: [
    {
      id: 'osc-background-shell',
      when: { id: '^$', state: '^working$', msg: r`^\d+ shells? still running$` },
      state: 'done',
    },
    ...OSC_7501_RULES,
  ],
  hooks: [
    {
      id: 'cleared',
      when: { hook_event_name: '^SessionStart$', source: '^clear$' },
      state: 'idle',
      conversation: 'switch',
    },
    { id: 'session-end', when: { hook_event_name: '^SessionEnd$' }, conversation: 'leave' },
    { id: 'prompt', when: { hook_event_name: '^(UserPromptSubmit|PreCompact)$' }, state: 'working' },
    {
      id: 'ask-user',
      when: { hook_event_name: '^(PreToolUse|PermissionRequest)$', tool_name: '^AskUserQuestion$' },
      state: 'question',
    },
    { id: 'permission-request', when: { hook_event_name: '^PermissionRequest$' }, state: 'permission' },
    {
      id: 'tool',
      when: { hook_event_name: '^(PreToolUse|PostTool.*|SubagentStart)$' },
      state: 'working',
      during: IN_TURN,
    },
    {
      id: 'stop-with-subagent',
      when: { hook_event_name: '^Stop$', 'background_tasks.*.type': '^subagent$' },
      state: 'working',
      during: IN_TURN,
    },
    // The turn goes on if a prompt is queued, or if a hook of the user's blocks the stop.
    {
      id: 'stop',
      when: { hook_event_name: '^(Stop|PostCompact)$', trigger: '^(manual)?$' },
      state: 'done',
      weak: true,
    },
    { id: 'stop-failure', when: { hook_event_name: '^StopFailure$' }, state: 'error', weak: true },
    { id: 'interrupt', when: { hook_event_name: '^Interrupt$' }, state: 'interrupted', weak: true },
  ],
  hookFields: {
    conversation: ['session_id'],
    transcript: ['transcript_path'],
    tool: ['tool_name'],
    command: ['command', 'file_path', 'notebook_path', 'url', 'query'].map((key) => `tool_input.${key}`),
    question: ['tool_input.questions.0.question'],
    options: ['tool_input.questions.0.options.*.label'],
    message: ['last_assistant_message'],
    errorCode: ['error'],
  },
  // Esc before the first token leaves no trace.
  ending: 'interrupted',
});
