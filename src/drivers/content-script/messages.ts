import type { PageReply } from '../../page/dispatch';
import type { Dialog } from '../types';

/** The name of the port between a `ScriptFrame` and its content script. */
export const PORT = 'pagehand-frame';
/** The built scripts, in the extension's folder. */
export const CONTENT_FILE = 'content.js';
export const MAIN_WORLD_FILE = 'main-world.js';

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

/** What a document tells unasked. */
export type PageEvent =
  /** `url` is where the page was about to go, when the dialog is our own question about unsaved changes. */
  | { type: 'dialog'; dialog: Dialog; url?: string }
  | { type: 'dialog-closed' }
  /** An alert that was not shown. */
  | { type: 'alert'; message: string }
  /** A tab that the popup blocker keeps the page from opening. */
  | { type: 'open'; url: string }
  /** The same for a form, whose request cannot be made in another way. */
  | { type: 'form-popup' };

export type FromPage = (PageReply & { id: number }) | PageEvent;

export interface FileData {
  name: string;
  type: string;
  base64: string;
}
