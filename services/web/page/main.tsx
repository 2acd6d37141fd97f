import './ui/base.css';
import './ui/parts.css';
import { createRoot } from 'react-dom/client';
import { startEditorBackground } from './columns/editor/background.ts';
import { App } from './shell/app.tsx';
import { connectByAddress } from './shell/pairing.tsx';

connectByAddress();
startEditorBackground();
navigator.serviceWorker?.addEventListener('message', ({ data }) => (location.hash = String(data)));
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
