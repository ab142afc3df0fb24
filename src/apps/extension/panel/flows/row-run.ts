import type { Batch, BatchOptions, Data, Lane, Row, Status } from '../../../../flows/batch';
import type { Flow } from '../../../../flows/flow';
import type { Values } from '../../../../flows/template';
import { saveToDownloads } from '../../../../ui/save-file';
import { UserError } from '../../../../ui/state';
import { messageOf, PagehandError } from '../../../../utils/errors';
import { journalName, journalOf, keepOnlyJournalsOf } from '../../storage/journals';
import type { SidePanel } from '../side-panel';
import { workspaces } from './workspace';

const loadBatches = () => import('../../../../flows/batch');
const MOST_BYTES = 50e6;

/** A flow over the rows of a file, in the side panel. */
export class RowRun {
  file: { name: string; bytes: Uint8Array } | undefined;
  /** The values that hold for every row. */
  readonly shared: Values = {};
  sheet = '';
  encoding = '';
  /** Why the file cannot be used, or with `data`, why it does not go with the earlier runs. */
  refusal: string | undefined;
  data: Data | undefined;
  batch: Batch | undefined;
  changed: BatchOptions['changed'];
  /** Present while rows are being sent. The first signal lets the row finish, and the second does not. */
  running: { stopping: AbortController; cancelling: AbortController; row?: Row } | undefined;
  private reads = 0;

  constructor(
    private readonly host: SidePanel,
    private readonly flow: Flow,
  ) {}

  having(status: Status): Row[] {
    const rows = this.data?.rows ?? [];
    // The row under way stands as unknown in the journal until it has ended.
    return rows.filter((row) => row !== this.running?.row && this.batch?.resultOf(row)?.status === status);
  }

  async choose(file: File): Promise<void> {
    if (file.size > MOST_BYTES) throw new PagehandError('limit', `${file.name} is over the limit of 50 MB.`);
    this.file = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    [this.sheet, this.encoding, this.changed] = ['', '', undefined];
    await keepOnlyJournalsOf(this.host.flows.list());
    await this.read();
  }

  /** Reads the file with the choices as they are now. It writes nothing. */
  async read(): Promise<void> {
    const { file, flow, variables } = this;
    if (!file) return;
    const turn = ++this.reads;
    const { readData } = await loadBatches();
    const options = {
      name: file.name,
      variables,
      sheet: this.sheet || undefined,
      encoding: this.encoding || undefined,
    };
    const found: Pick<RowRun, 'data' | 'batch' | 'refusal'> = { data: undefined, batch: undefined, refusal: undefined };
    try {
      found.data = await readData(file.bytes, flow, { ...options, ignore: Object.keys(variables), inForm: true });
      found.batch = await this.open(found.data);
    } catch (error) {
      found.refusal = messageOf(error);
    }
    if (turn === this.reads) Object.assign(this, found);
  }

  async run(again: Pick<BatchOptions, 'retry' | 'restart'> = {}): Promise<void> {
    const { data, host } = this;
    if (!data || this.running) return;
    const running: RowRun['running'] = { stopping: new AbortController(), cancelling: new AbortController() };
    this.running = running;
    host.controller.update();
    const send = async (lock: Lock | null): Promise<void> => {
      if (!lock) throw new UserError(host.t.rows.busy);
      // Another window may have sent rows since the file was read.
      const batch = await this.open(data, again);
      const queue = batch.queue.values();
      this.batch = batch;
      const lane = this.lane(running, () => {
        running.row = queue.next().value;
      });
      const onRow = (): void => {
        running.row = undefined;
        host.controller.update();
      };
      const { error } = await batch.run({ stopping: running.stopping.signal, openLane: () => lane, onRow });
      if (error) throw new Error(error);
    };
    try {
      await navigator.locks.request(`batch:${journalName(this.flow)}`, { ifAvailable: true }, send);
    } finally {
      [this.changed, this.running] = [undefined, undefined];
      await this.read();
    }
  }

  stop(): void {
    const { stopping, cancelling } = this.running ?? {};
    (stopping?.signal.aborted ? cancelling : stopping)?.abort();
  }

  async downloadTemplate(): Promise<void> {
    await this.download('rows.csv', (await loadBatches()).templateOf(this.flow));
  }

  async downloadResults(): Promise<void> {
    await this.download(`${this.file?.name.replace(/\.\w+$/, '')}.results.csv`, this.batch?.results() ?? []);
  }

  private get variables(): Values {
    return Object.fromEntries(Object.entries(this.shared).filter(([, value]) => value));
  }

  private async open(data: Data, again?: Pick<BatchOptions, 'retry' | 'restart'>): Promise<Batch> {
    const { flow, variables, changed } = this;
    const { Batch } = await loadBatches();
    return Batch.open({ flow, flowName: flow.task ?? '', data, store: journalOf(flow), variables, changed, ...again });
  }

  /** Each row gets a tab of its own, so that none meets what the last left behind. Only the last stays open. */
  private lane({ stopping, cancelling }: NonNullable<RowRun['running']>, onStart: () => void): Lane {
    const open = workspaces(this.host);
    let left: number[] = [];
    return {
      run: async (variables, onStep) => {
        onStart();
        const [{ replay }, tools] = await Promise.all([import('../../../../flows/replay'), open(true)]);
        const earlier = left;
        try {
          const result = await replay(tools, this.flow, { variables, onStep, whole: true, signal: cancelling.signal });
          // The user has closed the tab, or cancelled the debugger.
          if (result.reason === 'interrupted' || result.reason === 'cancelled') stopping.abort();
          return result;
        } finally {
          left = tools.browser.order;
          await tools.close();
          for (const id of left.length ? earlier : []) chrome.tabs.remove(id).catch(() => undefined);
        }
      },
      close: async () => undefined,
    };
  }

  private async download(name: string, table: string[][]): Promise<void> {
    const bytes = await (await loadBatches()).writeSheet(name, table);
    await saveToDownloads({ name, text: new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) });
  }
}
