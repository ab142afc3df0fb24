// What the browser does for a page off its thread: reading streams and files, storage, cryptography.
import type { Ledger, OpenJob } from './ledger';
import type { JobKind } from './report';

/** Methods that give a promise, by their class. Those that always ask the user something are left out. */
const PROMISED: Record<string, [JobKind, string]> = {
  Blob: ['task', 'text arrayBuffer bytes'],
  SubtleCrypto: [
    'task',
    'digest encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey',
  ],
  Scheduler: ['task', 'postTask yield'],
  HTMLImageElement: ['task', 'decode'],
  OffscreenCanvas: ['task', 'convertToBlob'],
  BaseAudioContext: ['task', 'decodeAudioData'],
  Clipboard: ['task', 'write writeText read readText'],
  Permissions: ['task', 'query'],
  FontFace: ['task', 'load'],
  Cache: ['storage', 'add addAll put match matchAll keys delete'],
  CacheStorage: ['storage', 'open match keys has delete'],
  StorageManager: ['storage', 'getDirectory estimate'],
  FileSystemDirectoryHandle: ['storage', 'getFileHandle getDirectoryHandle removeEntry'],
  FileSystemFileHandle: ['storage', 'getFile createWritable'],
  FileSystemWritableFileStream: ['storage', 'write'],
  WritableStream: ['storage', 'close'],
};

/** Gives a promise that settles as this one does, with the job's cause entered for what awaits it. */
export function follow<Value>(ledger: Ledger, job: OpenJob, promise: Promise<Value>): Promise<Value> {
  return promise.then(
    (value) => {
      ledger.finish(job);
      return value;
    },
    (error) => {
      ledger.finish(job);
      throw error;
    },
  );
}

export function trackTasks(ledger: Ledger): void {
  const { win } = ledger;
  const prototypeOf = (name: string): object | undefined =>
    (win as unknown as Record<string, { prototype: object } | undefined>)[name]?.prototype;
  const promised = (owner: object | undefined, kind: JobKind, names: string): void => {
    for (const name of names.split(' '))
      ledger.wrap(owner, name, (promise: Promise<unknown>) => follow(ledger, ledger.open(kind, name), promise));
  };
  for (const [name, [kind, methods]] of win.Object.entries(PROMISED)) promised(prototypeOf(name), kind, methods);
  promised(win, 'task', 'createImageBitmap');
  promised(win.WebAssembly, 'task', 'compile compileStreaming instantiate instantiateStreaming');

  /** For a call whose end is an event on some object. */
  const until = (target: EventTarget, kind: JobKind, ends: string): void => {
    const job = ledger.open(kind, ends);
    ledger.owners.set(target, job.cause);
    for (const type of ends.split(' ')) target.addEventListener(type, () => ledger.finish(job), { once: true });
  };
  ledger.wrap(prototypeOf('IDBFactory'), 'open', (request: IDBRequest) =>
    until(request, 'storage', 'success error blocked'),
  );
  ledger.wrap(prototypeOf('IDBDatabase'), 'transaction', (made: IDBTransaction) =>
    until(made, 'storage', 'complete abort'),
  );
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'])
    ledger.wrap(prototypeOf('FileReader'), name, (_, reader: FileReader) => until(reader, 'task', 'loadend'));

  let blob: OpenJob | undefined;
  const awaitBlob = (args: unknown[]): void => {
    const [callback] = args;
    if (typeof callback !== 'function') return;
    const job = ledger.open('task', 'toBlob');
    // It is open only once the browser has taken the call.
    ledger.close(job);
    blob = job;
    args[0] = (result: unknown): unknown => {
      ledger.finish(job);
      return callback(result);
    };
  };
  const taken = (): void => {
    if (blob) ledger.jobs[blob.id] = blob;
  };
  ledger.wrap(prototypeOf('HTMLCanvasElement'), 'toBlob', taken, awaitBlob);
}
