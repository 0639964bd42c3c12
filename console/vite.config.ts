import { defineConfig } from 'vite';

const server = process.env.PUMPHOUSE_SERVER ?? 'http://127.0.0.1:4567';

export default defineConfig({
  root: 'src/main',
  base: '/console/',
  html: { cspNonce: '__CSP_NONCE__' },
  build: {
    outDir: '../../target/classes/pumphouse/console',
    emptyOutDir: true,
    target: ['chrome123', 'firefox128', 'safari17.5'],
    license: { fileName: 'licenses.txt' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // One script, so that every page still opens while the server is away.
    chunkSizeWarningLimit: 1500,
  },
  server: { proxy: { '/api': { target: server, changeOrigin: true, headers: { origin: server } } } },
});
