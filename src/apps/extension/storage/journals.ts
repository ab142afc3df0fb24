// The journals of batches, in IndexedDB, which can append without writing all again.
import type { JournalStore } from '../../../flows/batch';
import { type Flow, variablesOf } from '../../../flows/flow';

const [DATABASE, VERSION, PIECES, BY_JOURNAL] = ['journals', 1, 'pieces', 'journal'];

interface Piece {
  journal: string;
  text: string;
}

/** Not by the file's name, so that a copy of the file sends no row twice. */
export const journalName = (flow: Flow): string =>
  JSON.stringify([flow.task, flow.steps[0]?.value, variablesOf(flow).map(({ name }) => name)]);

/** Resolves once the transaction is on disk. */
function transact<Result>(work: (pieces: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore(PIECES, { autoIncrement: true }).createIndex(BY_JOURNAL, 'journal');
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(PIECES, 'readwrite', { durability: 'strict' });
      const request = work(transaction.objectStore(PIECES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

function replace(journal: string, text: string | undefined): Promise<unknown> {
  return transact((pieces) => {
    const keys = pieces.index(BY_JOURNAL).getAllKeys(journal);
    keys.onsuccess = () => {
      for (const key of keys.result) pieces.delete(key);
      if (text !== undefined) pieces.add({ journal, text } satisfies Piece);
    };
    return keys;
  });
}

export function journalOf(flow: Flow): JournalStore {
  const journal = journalName(flow);
  return {
    name: 'The record of earlier runs',
    read: async () =>
      (await transact<Piece[]>((pieces) => pieces.index(BY_JOURNAL).getAll(journal))).map(({ text }) => text).join(''),
    replace: async (text) => void (await replace(journal, text)),
    append: async (text) => void (await transact((pieces) => pieces.add({ journal, text } satisfies Piece))),
  };
}

/** A journal holds the rows' values, which should not outlast its flow. */
export async function keepOnlyJournalsOf(flows: Flow[]): Promise<void> {
  const stored = new Set<string>();
  await transact((pieces) => {
    const names = pieces.index(BY_JOURNAL).openKeyCursor(null, 'nextunique');
    names.onsuccess = () => {
      if (names.result) stored.add(names.result.key as string);
      names.result?.continue();
    };
    return names;
  });
  for (const flow of flows) stored.delete(journalName(flow));
  for (const journal of stored) await replace(journal, undefined);
}
