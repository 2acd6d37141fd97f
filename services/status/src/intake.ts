/** The socket that hooks and other programs post to, with their session's token. */
import type { IncomingMessage, RequestListener } from 'node:http';
import type { Context } from '@muster/bus/context';
import { describeIssue } from '@muster/protocol/define';
import { REPORTABLE_STATES } from '@muster/protocol/states';
import { StatusReport } from '@muster/protocol/status';
import { parseJson } from '@muster/verdict/cast';

/** A hook can carry a whole file that a tool wrote. */
export const MAX_HOOK_BYTES = 8 << 20;
const MAX_REPORT_BYTES = 64 << 10;

export interface Recipient {
  /** False for a body that is not a JSON object. Resolves once a new conversation is on disk. */
  hook(agent: string, body: Buffer): Promise<boolean>;
  /** Resolves once the hook's dialog is over, with what the hook is to print if Muster answered it. */
  awaitDecision(agent: string, body: Buffer, hungUp: AbortSignal): Promise<string | undefined>;
  report(report: StatusReport): void;
}

type Answer = [status: number, reason?: string];

export function intake(
  { log, metrics }: Context,
  find: (token: string) => Recipient | undefined,
): RequestListener {
  return (request, response) => {
    const failed = (error: unknown): Answer => {
      log.warn('A post was not taken', { error });
      return [500, 'The post was not taken. `muster logs` says why.'];
    };
    const hangUp = new AbortController();
    response.on('close', () => hangUp.abort(null));
    void answer(request, find, hangUp.signal)
      .catch(failed)
      .then(([status, reason]) => {
        metrics.add('posts_total', 1, { status: String(status) });
        response.writeHead(status, { 'content-type': 'text/plain' }).end(reason && `${reason}\n`);
      });
  };
}

async function answer(
  request: IncomingMessage,
  find: (token: string) => Recipient | undefined,
  hungUp: AbortSignal,
): Promise<Answer> {
  const [path, kind, agent] = /^\/(?:report|(hook|decide)\/([\w-]+))$/.exec(request.url ?? '') ?? [];
  if (!path) return [404, 'There is no such path. Post to /report.'];
  if (request.method !== 'POST') return [405, 'Only POST works here. Give curl a body with -d.'];
  const recipient = find(/^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '');
  if (!recipient)
    return [
      401,
      'No session has that token. Send "Authorization: Bearer $MUSTER_HOOK_TOKEN" from inside one.',
    ];
  const limit = agent ? MAX_HOOK_BYTES : MAX_REPORT_BYTES;
  const body = await readBody(request, limit);
  if (!body) return [413, `The body is over ${limit >> 10} KB. Send less.`];
  if (agent && kind === 'decide') return [200, await recipient.awaitDecision(agent, body, hungUp)];
  if (agent)
    return (await recipient.hook(agent, body))
      ? [204]
      : [400, "The body is not a JSON object. Send the hook's payload."];

  const report = StatusReport.safeParse(parseJson(new TextDecoder().decode(body)));
  if (!report.success) return [400, refusal(report.error)];
  recipient.report(report.data);
  return [204];
}

function refusal(error: Parameters<typeof describeIssue>[0]): string {
  const [field] = error.issues[0]?.path ?? [];
  if (field === 'state')
    return `The state is missing or unknown. Use one of ${REPORTABLE_STATES.join(', ')}.`;
  const cause = field ? `Bad ${describeIssue(error)}` : 'The body is not a JSON object';
  return `${cause}. Send one such as {"state":"done","message":"Tests pass"}.`;
}

/** Nothing, as soon as the body passes the limit. The rest is thrown away, so that the sender gets its answer. */
function readBody(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}
