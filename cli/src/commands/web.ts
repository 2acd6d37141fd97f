import { openInBrowser } from '../browser.ts';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';

export default defineCommand({
  summary: 'Open the browser viewer',
  description:
    'The link lets one browser in, within ten minutes. That browser then needs no link until you revoke it.',
  examples: {
    'muster web': 'Open it in your browser',
    'muster web --no-open': 'Print the link, as for an SSH tunnel',
  },
  flags: { 'no-open': Flags.boolean({ summary: 'Only print the link' }), json },
  async run({ flags }, { connect }) {
    const link = await (await connect()).call('web.link', {}, { repeatable: true });
    if (flags.json) return printJson(link);
    print(link.url);
    const isOpened = !flags['no-open'] && openInBrowser(link.url);
    note(
      isOpened
        ? 'Opening it in your browser.'
        : 'Open this link in a browser. It works once, for ten minutes.',
    );
  },
});
