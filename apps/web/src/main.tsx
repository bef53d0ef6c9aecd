import { render } from 'preact';
import { startEditor } from './editor/editor.js';
import { startPlayer } from './state/player.js';
import { followWork } from './state/run.js';
import { openFirst } from './state/start.js';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/editor.css';
import './styles/overlays.css';
import { App } from './ui/app.js';

await openFirst();
followWork();
startPlayer();
startEditor();
render(<App />, document.body);
