// Keeps a copy of each OpenCode conversation as JSON lines, which libs/agents/src/transcripts/opencode.ts reads.
// OpenCode's own is in SQLite, and `opencode export` takes seconds to start.
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

const iso = (time = Date.now()) => new Date(time).toISOString();
const isSaid = (part) => part.type === 'text' && !part.synthetic;
const textOf = (parts) => parts.flatMap((part) => (isSaid(part) ? part.text : [])).join('\n');

const finishOf = ({ id, time, error, summary, finish = 'stop', modelID, tokens }, text, window) => {
  // A summary is written to make room, and the turn goes on after it.
  const reason = error ? 'error' : summary ? 'tool-calls' : finish;
  return { type: 'finish', key: id, time: iso(time.completed), reason, text, model: modelID, window, tokens };
};

/** The lines for a message that was stored before there was a copy. */
const earlierLines = ({ info, parts }) => {
  const time = iso(info.time.created);
  const text = textOf(parts);
  const calls = parts
    .filter(({ type }) => type === 'tool')
    .map(({ callID, tool, state }) => ({ type: 'tool', key: callID, time, tool, input: state.input }));
  return [
    { type: info.role, key: info.id, time, text },
    ...calls,
    ...(info.time.completed ? [finishOf(info, text)] : []),
  ];
};

/** Nothing here may fail a turn, so a line that cannot be written is left out. */
export const scribe = (folder, client) => {
  /** What each unfinished message has said so far. */
  const texts = new Map();
  const windows = new Map();
  const pathOf = (session) => join(folder, `${session}.jsonl`);

  const write = (session, ...lines) => {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      appendFileSync(pathOf(session), lines.map((line) => `${JSON.stringify(line)}\n`).join(''), {
        mode: 0o600,
      });
    } catch {
      // OpenCode's own copy is whole, and a resume uses that.
    }
  };

  const earlier = async (id) => {
    try {
      return existsSync(pathOf(id))
        ? []
        : (await client.session.messages({ path: { id } })).data.flatMap(earlierLines);
    } catch {
      return [];
    }
  };

  return {
    async prompt({ sessionID }, { message, parts = [] } = {}) {
      const line = { type: 'user', key: message?.id, time: iso(), text: textOf(parts) };
      write(sessionID, ...(await earlier(sessionID)), line);
    },

    model(model) {
      windows.set(model?.id, model?.limit?.context);
    },

    call({ sessionID, callID, tool }, output) {
      write(sessionID, { type: 'tool', key: callID, time: iso(), tool, input: output?.args });
    },

    event({ type, properties: { part, info } = {} }) {
      if (type === 'message.part.updated' && isSaid(part) && part.time?.end) {
        texts.set(part.messageID, { ...texts.get(part.messageID), [part.id]: part.text });
        write(part.sessionID, { type: 'assistant', key: part.id, time: iso(), text: part.text });
      } else if (type === 'message.updated' && info.time.completed) {
        const text = Object.values(texts.get(info.id) ?? {}).join('\n\n');
        texts.delete(info.id);
        write(info.sessionID, finishOf(info, text, windows.get(info.modelID)));
      }
    },
  };
};
