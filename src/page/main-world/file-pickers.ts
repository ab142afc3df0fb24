// The File System Access pickers belong to the operating system, where no driver reaches. When our input opens one, the
// page gets a file input's chooser or a download in its place. The user's own clicks open the real ones.

import { INPUT, INPUT_EFFECT } from '../dom/input-events';
import { dom } from '../dom/native';

interface PickerOptions {
  multiple?: boolean;
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

export function hookFilePickers(): void {
  let until = 0;
  addEventListener(INPUT, () => {
    until = Date.now() + INPUT_EFFECT;
  });
  const pickers = window as unknown as Record<string, ((options?: PickerOptions) => Promise<unknown>) | undefined>;
  for (const [name, substitute] of Object.entries({ showOpenFilePicker: open, showSaveFilePicker: save })) {
    const original = pickers[name];
    if (!original) continue;
    pickers[name] = new Proxy(original, {
      apply(_, self, args) {
        const isOurs = Date.now() < until && (self ?? window) === window && typeof (args[0] ?? {}) === 'object';
        return isOurs ? substitute(args[0] ?? {}) : Reflect.apply(original, self, args);
      },
    });
  }
}

function open({ multiple = false }: PickerOptions): Promise<FileSystemFileHandle[]> {
  const input = Object.assign(dom(document).createElement('input'), { type: 'file', multiple });
  return new Promise((resolve, reject) => {
    input.addEventListener('change', () => resolve([...(input.files ?? [])].map(handleFor)));
    input.addEventListener('cancel', () => reject(new DOMException('The user aborted a request.', 'AbortError')));
    input.click();
  });
}

async function save({ suggestedName, types }: PickerOptions): Promise<FileSystemFileHandle> {
  const [extension = ''] = Object.values(types?.[0]?.accept ?? {}).flat();
  return handleFor(new File([], suggestedName || `download${extension}`));
}

/** What is written to it becomes a download, so a page never changes a file on disk. */
function handleFor(first: File): FileSystemFileHandle {
  let file = first;
  const keep = (content: Blob): void => {
    file = new File([content], file.name, { type: file.type });
    // With no type of its own, the browser adds no extension to the name.
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(dom(document).createElement('a'), { href, download: file.name }).click();
    // The click has resolved the address already.
    URL.revokeObjectURL(href);
  };
  const granted = async (): Promise<string> => 'granted';
  const handle: FileSystemFileHandle = disguised(Object.create(FileSystemFileHandle.prototype), {
    kind: 'file',
    name: file.name,
    getFile: async () => file,
    isSameEntry: async (other: unknown) => other === handle,
    queryPermission: granted,
    requestPermission: granted,
    createWritable: async (options?: FileSystemCreateWritableOptions) =>
      writableOver(options?.keepExistingData ? file : new Blob(), keep),
  });
  return handle;
}

/** Not enumerable, so that a page can still put the object in IndexedDB. */
function disguised<Target>(target: Target, members: object): Target {
  return Object.defineProperties(
    target,
    Object.fromEntries(Object.entries(members).map(([name, value]) => [name, { value }])),
  );
}

/** https://fs.spec.whatwg.org/#api-filesystemwritablefilestream */
function writableOver(start: Blob, keep: (content: Blob) => void): WritableStream {
  let content = start;
  let cursor = 0;
  const upTo = (size: number): BlobPart[] => [content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))];
  const stream = new WritableStream<FileSystemWriteChunkType>({
    write(chunk) {
      const isCommand = typeof chunk === 'object' && 'type' in chunk && !(chunk instanceof Blob);
      const { type, data, position, size } = (isCommand ? chunk : { type: 'write', data: chunk }) as WriteParams;
      cursor = position ?? cursor;
      if (type === 'truncate') {
        content = new Blob(upTo(size ?? 0));
        cursor = Math.min(cursor, content.size);
      } else if (type === 'write') {
        const part = new Blob([data ?? '']);
        content = new Blob([...upTo(cursor), part, content.slice(cursor + part.size)]);
        cursor += part.size;
      }
    },
    close: () => keep(content),
  });
  const write = (chunk: FileSystemWriteChunkType): Promise<void> => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return disguised(stream, {
    write,
    seek: (position: number) => write({ type: 'seek', position }),
    truncate: (size: number) => write({ type: 'truncate', size }),
  });
}
