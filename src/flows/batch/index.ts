// Run a flow once for each row of a file. Nothing here uses Node or the DOM.
export type { Status } from '../replay';
export { Batch, type BatchOptions, type BatchSummary, isJournalOf, type Lane, type RunOptions } from './batch';
export type { Change } from './changes';
export { Journal, type JournalStore, type RowResult } from './journal';
export { type Data, type DataOptions, type Row, readData, templateOf } from './rows';
export { isWorkbookName, writeSheet } from './sheet';
