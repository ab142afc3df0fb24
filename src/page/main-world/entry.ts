// The entry that drivers run among the page's own scripts.
import { serveMainWorld } from './server';

serveMainWorld(window);
