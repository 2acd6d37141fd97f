/** Posts each new message to a URL, in the form that ntfy or Slack takes, or as JSON. */
import type { Settings } from '@muster/config/setting-table';
import { isWait } from '@muster/protocol/alerts';
import { MusterError } from '@muster/protocol/errors';
import type { Dispatch } from '@muster/protocol/notify';
import { escapeMarkup } from '@muster/protocol/text';

const TIMEOUT_MS = 10_000;
const NEXT_STEP = 'Check notify.webhook-url, then try `muster notify test`.';

interface Post {
  type: string;
  body: string;
  query?: Record<string, string>;
}

const json = (value: object): Post => ({ type: 'application/json', body: JSON.stringify(value) });

const linkOf = ({ alerts }: Dispatch): string | undefined =>
  (alerts.length === 1 && alerts[0]?.url) || undefined;

/** Slack reads `<…>` as a link or a mention, and so does whatever else takes its `text`. */
function slackText(dispatch: Dispatch): string {
  return escapeMarkup([dispatch.title, dispatch.body, linkOf(dispatch)].filter(Boolean).join('\n'));
}

const FORMS = {
  // In the query and not in headers, which cannot hold all of Unicode.
  ntfy(dispatch: Dispatch): Post {
    const { title, body, alerts } = dispatch;
    const click = linkOf(dispatch);
    const query = { title: body ? title : 'Muster', priority: alerts.some(isWait) ? 'high' : 'default' };
    return {
      type: 'text/plain; charset=utf-8',
      body: body || title,
      query: click ? { ...query, click } : query,
    };
  },
  slack: (dispatch: Dispatch): Post => json({ text: slackText(dispatch), mrkdwn: false }),
  json(dispatch: Dispatch): Post {
    const { seq, action, title, body, alerts } = dispatch;
    return json({ seq, action, title, body, text: slackText(dispatch), alerts });
  },
};

function formOf({ hostname }: URL, setting: Settings['notify.webhook-format']): keyof typeof FORMS {
  if (setting !== 'auto') return setting;
  if (hostname === 'hooks.slack.com') return 'slack';
  return hostname.split('.').includes('ntfy') ? 'ntfy' : 'json';
}

/** The URL is a secret, so a failure names only its host. */
export async function postWebhook(dispatch: Dispatch, settings: Settings): Promise<void> {
  if (dispatch.action === 'withdraw' || !settings['notify.webhook-url']) return;
  const url = new URL(settings['notify.webhook-url']);
  const { type, body, query = {} } = FORMS[formOf(url, settings['notify.webhook-format'])](dispatch);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const headers = new Headers({ 'content-type': type });
  if (url.username || url.password)
    headers.set(
      'authorization',
      `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64')}`,
    );
  url.username = url.password = '';

  // A redirect would turn the post into a GET, which succeeds and tells nobody.
  const request = {
    method: 'POST',
    headers,
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  } as const;
  const response = await fetch(url, request).catch((error: Error) => {
    const reason = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.name;
    throw new Error(`${url.host} could not be reached (${reason}). ${NEXT_STEP}`);
  });
  await response.body?.cancel();
  const { ok, status } = response;
  const mayPass = status >= 500 || status === 408 || status === 429;
  if (!ok)
    throw new MusterError(mayPass ? 'failed' : 'refused', `${url.host} answered ${status}. ${NEXT_STEP}`);
}
