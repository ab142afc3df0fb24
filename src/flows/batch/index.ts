// Run a flow once for each row of a file. Nothing here uses Node or the DOM.
export { Batch, type BatchOptions, type BatchSummary, isJournalOf, type Lane, type RunOptions } from './batch';
export type { Change } from './changes';
export { Journal, type JournalStore, type RowResult, type Status } from './journal';
export { type Data, type DataOptions, type Row, readData, templateOf } from './rows';
export { isWorkbookName, writeSheet } from './sheet';
