import { formatElement, shorten } from '../../snapshot/format';
import { elementOf, isElement, isText } from '../dom/tree';
import { isRedrawn, type Records, type RowRecord, steady } from './records';

/** What a UID stood for when it was last shown. */
export interface Entry {
  uid: number;
  node: WeakRef<Node>;
  role: string;
  name: string;
  id: string;
  /** Its own words, read the same way whichever source named it. */
  words: string;
  address: string | null;
  record: RowRecord | undefined;
  /** For a passage of text: which characters of the node. */
  passage?: [start: number, end: number];
  /** It stands for another record now, which has another UID. */
  retired: boolean;
  /** We acted on it, so a change in its words is expected. */
  touched: boolean;
}

export type Staleness = 'gone' | 'replaced' | 'relabelled';

const WORDED = /^(link|button|clickable|draggable|option|tab|treeitem|menuitem\w*|text|heading|gridcell)$/;
const REMEMBERED_GONE = 2000;

/** The UIDs of one document. They live here alone: nothing is written into the page. */
export class Registry {
  next = 0;

  private readonly entries = new Map<number, Entry>();
  private readonly byNode = new WeakMap<Node, Entry>();
  // One element can be both a control and its background picture.
  private readonly imageByNode = new WeakMap<Node, Entry>();
  private readonly byId = new Map<string, Entry>();
  private sweepAt = REMEMBERED_GONE;
  private held: Node[] = [];

  constructor(readonly records: Records) {}

  /** Starts a round of `uidOf` calls. */
  begin(nextUid: number): void {
    this.next = nextUid;
    this.records.expire();
    if (this.entries.size > this.sweepAt) this.sweep();
  }

  uidOf(node: Node, role: string, name: string, passage?: Entry['passage']): number {
    const element = elementOf(node);
    const record = this.records.of(element);
    const words = wordsOf(node, role);
    const address = role === 'link' ? element.getAttribute('href') : null;
    const id = isElement(node) ? (node.getAttribute('id') ?? '') : '';
    const byNode = role === 'img' ? this.imageByNode : this.byNode;
    let entry = byNode.get(node);
    if (entry && String(entry.passage) !== String(passage)) entry = undefined;
    if (entry && (entry.retired || isOther(entry, record, words, address))) {
      entry.retired = true;
      entry = undefined;
    } else if (!entry && id) {
      const former = this.byId.get(id);
      const same = former && former.role === role && steady(former.name) === steady(name) && former.address === address;
      if (same && !former.retired && !former.node.deref()?.isConnected && isRedrawn(former.record, record)) {
        entry = former;
        entry.node = new WeakRef(node);
        byNode.set(node, entry);
      }
    }
    if (entry) {
      entry.role = role;
      entry.name = name;
      entry.words = words;
      entry.address = address;
      entry.record = record;
      entry.touched = false;
    } else {
      const uid = this.next++;
      entry = {
        uid,
        node: new WeakRef(node),
        role,
        name,
        id,
        words,
        address,
        record,
        passage,
        retired: false,
        touched: false,
      };
      this.entries.set(uid, entry);
      byNode.set(node, entry);
    }
    if (id) this.byId.set(id, entry);
    return entry.uid;
  }

  entry(uid: number): Entry | undefined {
    return this.entries.get(uid);
  }

  entryOf(node: Node): Entry | undefined {
    const entry = this.byNode.get(node) ?? this.imageByNode.get(node);
    return entry?.retired ? undefined : entry;
  }

  /** Why a UID must be refused, if it must. */
  staleness(entry: Entry): Staleness | undefined {
    const node = entry.node.deref();
    if (!node?.isConnected) return 'gone';
    this.records.expire();
    const element = elementOf(node);
    const words = wordsOf(node, entry.role);
    const address = entry.role === 'link' ? element.getAttribute('href') : null;
    entry.retired ||= isOther(entry, this.records.of(element), words, address);
    if (entry.retired) return 'replaced';
    return entry.touched || digitless(words) === digitless(entry.words) ? undefined : 'relabelled';
  }

  /** A passing number for a node that the model never sees, such as an option that `select` found. Always negative. */
  hold(node: Node): number {
    return -this.held.push(node);
  }

  release(): void {
    this.held = [];
  }

  /** The node of a UID or of a held number, if it is in the document. */
  find(handle: number): Node | undefined {
    const node = handle < 0 ? this.held[-handle - 1] : this.entries.get(handle)?.node.deref();
    return node?.isConnected ? node : undefined;
  }

  forgetFrom(uid: number): void {
    for (const entry of this.entries.values()) if (entry.uid >= uid) this.forget(entry);
  }

  private forget(entry: Entry): void {
    entry.retired = true;
    this.entries.delete(entry.uid);
    if (this.byId.get(entry.id) === entry) this.byId.delete(entry.id);
  }

  /** Forgets all but the newest of the elements that left the document. */
  private sweep(): void {
    const gone = [...this.entries.values()].filter(({ node, retired }) => retired || !node.deref()?.isConnected);
    for (const entry of gone.slice(0, -REMEMBERED_GONE / 2)) this.forget(entry);
    this.sweepAt = this.entries.size * 2 + REMEMBERED_GONE;
  }
}

export function labelOf({ uid, role, name }: Entry): string {
  return formatElement({ uid, role, states: [], name: shorten(name, 60) });
}

function wordsOf(node: Node, role: string): string {
  if (isText(node)) return node.data.slice(0, 300);
  const label = (node as Element).getAttribute('aria-label');
  if (role === 'img' || !WORDED.test(role)) return role === 'checkbox' || role === 'radio' ? (label ?? '') : '';
  return (
    label ||
    (node.textContent ?? '').slice(0, 300) ||
    ((node as HTMLInputElement).type === 'submit' ? (node as HTMLInputElement).value : '')
  );
}

function digitless(words: string): string {
  return steady(words).replace(/\d+([.,]\d+)*/g, '#');
}

function isOther(entry: Entry, record: RowRecord | undefined, words: string, address: string | null): boolean {
  // A row's neighbours come and go, and with them whether it looks like a row at all.
  if (entry.record && record && entry.record !== record) return true;
  if (words === entry.words) return entry.address !== address && Boolean(record) && !entry.touched;
  if (entry.touched) return false;
  return entry.address !== address || (digitless(words) === digitless(entry.words) && !isCount(entry.words, words));
}

/** Whether two texts that differ only in numbers are one label counting, rather than two records' labels. */
function isCount(before: string, now: string): boolean {
  const identifiers = (text: string): string =>
    String(steady(text).match(/(?:#|no\.?\s*|[a-z]-)\d+|(?<![\d.,$€£¥:]\s?)\d{3,}(?![.,]?\d|\s?[$€£¥元])/gi));
  const verb = /^\s*(delete|remove|cancel|approve|reject|pay|edit|open|archive|删除|取消)\D+\d/i;
  return identifiers(before) === identifiers(now) && (steady(before) === steady(now) || !verb.test(before));
}
