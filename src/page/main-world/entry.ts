// The entry that drivers run among the page's own scripts.
import { hookFilePickers } from './file-pickers';
import { serveMainWorld } from './server';
import { serveUnseen } from './unseen';

if (serveMainWorld(window)) hookFilePickers();
serveUnseen(window);
