import './ui/base.css';
import './ui/parts.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app.tsx';
import { connectByAddress } from './shell/pairing.tsx';

connectByAddress();
navigator.serviceWorker?.addEventListener('message', ({ data }) => (location.hash = String(data)));
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
