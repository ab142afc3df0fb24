import { PagehandError } from '../../utils/errors';
import type { PageContext } from '../api';
import { dom } from '../dom/native';

const LARGEST = 50_000_000;

export function ownFileMethods({ win }: PageContext) {
  return {
    isPdf: (): boolean => dom(win.document).contentType === 'application/pdf',

    /** The file that this document shows, in Base64: from the browser's cache, or else asked for again. */
    async ownFile(): Promise<string> {
      const response = await win.fetch(win.location.href, { cache: 'force-cache' }).catch(() => undefined);
      const file = response?.ok ? await response.blob() : undefined;
      // A form's post, or an address that works once, gives something else the second time.
      if (file?.type !== dom(win.document).contentType)
        throw new PagehandError('refused', 'its address does not give it again');
      if (file.size > LARGEST) throw new PagehandError('limit', `it is over the limit of ${LARGEST / 1e6} MB`);
      const reader = new win.FileReader();
      reader.readAsDataURL(file);
      await new Promise((resolve) => reader.addEventListener('loadend', resolve));
      return String(reader.result).replace(/^.*?,/, '');
    },
  };
}
