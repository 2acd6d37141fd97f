import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type Metafile } from 'esbuild';

const SOURCE = 'services/web/page';

/** Bundles the browser viewer into one flat folder. What it imports dynamically is loaded on use. */
export async function buildPage(outdir: string): Promise<Metafile> {
  const entry = join(SOURCE, 'main.tsx');
  const { metafile } = await build({
    entryPoints: [entry],
    outdir,
    entryNames: '[name]-[hash]',
    chunkNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    metafile: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    legalComments: 'none',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  const [script = '', output] =
    Object.entries(metafile.outputs).find(([, each]) => each.entryPoint === entry) ?? [];
  const shared = output?.imports.filter(({ kind }) => kind === 'import-statement') ?? [];
  const tags = [
    `<link rel="stylesheet" href="/${basename(output?.cssBundle ?? '')}" />`,
    `<script type="module" src="/${basename(script)}"></script>`,
    ...shared.map(({ path }) => `<link rel="modulepreload" href="/${basename(path)}" />`),
  ];
  // A service worker's address must stay the same.
  await build({ entryPoints: [join(SOURCE, 'worker.ts')], outdir, bundle: true, minify: true });
  cpSync(join(SOURCE, 'static'), outdir, { recursive: true });
  const index = join(outdir, 'index.html');
  writeFileSync(index, readFileSync(index, 'utf8').replace('<!-- bundles -->', tags.join('')));
  return metafile as Metafile;
}
