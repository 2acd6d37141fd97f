import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { qrCode } from '../../output/qr-code.ts';

export default defineCommand({
  summary: 'Show a QR code that lets a phone into the browser viewer',
  description:
    'Muster listens on loopback only. Forward its port with `tailscale serve` or an SSH tunnel, and put the address that the phone uses in the web.origin setting.',
  examples: { 'muster web pair': 'Scan the code with the phone' },
  flags: { json },
  async run({ flags }, { connect }) {
    const link = await (await connect()).call('web.link', { remote: true }, { repeatable: true });
    if (flags.json) return printJson(link);
    print([...qrCode(link.url), link.url]);
    note('It works once, for ten minutes. Whoever uses it can run commands as you.');
  },
});
