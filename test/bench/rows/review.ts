/** A large diff in the browser viewer, from the click on Review until every file is listed and the first is drawn. */
import { goTo, launchBrowser, openPage } from '../../rig/browser.ts';
import { Checkout } from '../../rig/checkout.ts';
import { inTurns, median, type Row, timed } from '../bench.ts';

const FILES = 500;
const LINES = 100;
const ROUNDS = 5;

const OPEN = `new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (document.querySelectorAll('.review-file').length < ${FILES} || !document.querySelector('.diff-line')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(document, { childList: true, subtree: true });
  [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Review').click();
})`;

/** Each version differs from the others in every tenth line. */
function files(version: number) {
  const line = (_: unknown, at: number) => `export const value${at} = ${at % 10 === 0 ? version : 0};\n`;
  const text = Array.from({ length: LINES }, line).join('');
  return Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`src/${at % 20}/file${at}.ts`, text]));
}

export const measure: Row = async (rig) => {
  const { id, tree } = await Checkout.create(rig, 'app', files(0)).workspace('Bench');
  tree.commit(files(1));
  const browser = await launchBrowser(rig);
  try {
    const page = await openPage(browser, rig);
    await goTo(page, `w/${id}`);
    let round = 0;
    const open = async () => {
      await page.reload();
      await page.getByRole('button', { name: 'Review', exact: true }).waitFor();
      // Git's service must have no answer ready.
      tree.write({ 'a.txt': String(++round) });
      const took = await page.evaluate<number>(OPEN);
      await page.keyboard.press('Alt+Shift+X');
      return took;
    };
    const bus = await rig.bus();
    const ask = () => {
      tree.write({ 'a.txt': String(++round) });
      return timed(() => bus.call('workspaces.review', { path: tree.path, hunks: true }));
    };
    const [opens = [], asks = [], diffs = []] = await inTurns(ROUNDS, [
      open,
      ask,
      () => timed(async () => tree.git('diff', 'main')),
    ]);
    return [
      {
        what: `page, a diff of ${FILES} files`,
        unit: 'ms',
        muster: median(opens),
        peer: { name: 'git diff', value: median(diffs) },
        target: { text: 'within 1 s', met: median(opens) <= 1000 },
        note: `the service takes ${median(asks).toFixed(0)} ms of it`,
      },
    ];
  } finally {
    await browser.close();
  }
};
