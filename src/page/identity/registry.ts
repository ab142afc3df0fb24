import type { Wording } from '../../snapshot/lines';
import { dom } from '../dom/native';
import { elementOf, isElement, isTag, isText } from '../dom/tree';
import { familyOf, firstOf, iconName } from '../read/icons';
import { altOf, isPictureSized } from '../read/images';
import { type Counters, differInNumbers } from './counters';
import { stepperPlace, toolbarPlace } from './places';
import { isCopyOf, isSameRecord, type Records, type RowRecord } from './records';

/** What an element stood for when it was last read. */
export interface Entry extends Wording {
  /** Its number in this document, which the session turns into a UID. */
  key: number;
  node: WeakRef<Node>;
  role: string;
  /** Finds an element that is drawn in its stead: its id, as a rule. */
  selector: string;
  address: string | null;
  /** Its words, if it has only an icon. */
  icon: string;
  record: RowRecord | undefined;
  /** For a passage of text: which characters of the node. */
  passage?: [start: number, end: number];
  /** How it read at first, once that has changed. */
  first: Wording | undefined;
  /** It stands for another record now, which has another key. */
  retired: boolean;
  /** We acted on it, so a change in its words is expected. */
  touched: boolean;
  /** Its present words came of our own action on it. */
  expected: boolean;
}

export type Staleness = 'gone' | 'replaced' | 'relabelled';

const WORDED = /^(link|button|clickable|draggable|option|tab|treeitem|menuitem\w*|text|heading|gridcell)$/;
/** Starts the words of a control that has only an icon. */
const ICON = '\0';
const ACTING = /^(link|button|clickable|switch|radio|spinbutton|slider|\w+box|menuitem\w*)$/;
const REMEMBERED_GONE = 2000;

/** Numbers the elements of one document, and knows each again. Nothing is written into the page. */
export class Registry {
  private readonly entries = new Map<number, Entry>();
  private readonly byNode = new WeakMap<Node, Entry>();
  // One element can be both a control and its background picture.
  private readonly imageByNode = new WeakMap<Node, Entry>();
  private readonly bySelector = new Map<string, Entry>();
  private next = 1;
  private sweepAt = REMEMBERED_GONE;
  private held: Node[] = [];
  /** The elements of this round that have not always read as they do now. */
  relabelled: Record<number, Wording> = {};

  constructor(
    readonly records: Records,
    readonly counters: Counters,
  ) {}

  /** Starts a round of `keyOf` calls. */
  begin(): void {
    this.relabelled = {};
    this.records.expire();
    if (this.entries.size > this.sweepAt) this.sweep();
  }

  keyOf(node: Node, role: string, name: string, passage?: Entry['passage']): number {
    const element = elementOf(node);
    const record = this.records.of(element);
    const address = addressOf(element, role);
    const byNode = role === 'img' ? this.imageByNode : this.byNode;
    let entry = byNode.get(node);
    if (entry && entry.passage !== passage && String(entry.passage) !== String(passage)) entry = undefined;
    // An icon is slow to name, and is the same for as long as the name that it gave is.
    const own = wordsOf(node, role);
    const icon = own ? '' : (entry?.name === name && entry.icon) || iconOf(node, role);
    const words = own || icon;
    const selector = entry?.selector.includes('>') ? entry.selector : selectorOf(node, role, name, !entry);
    if (entry && (entry.retired || this.isOther(entry, node, record, words, address))) {
      entry.retired = true;
      entry = undefined;
    } else if (!entry && selector) {
      const former = this.bySelector.get(selector);
      const left = former && !former.retired && !dom(former.node.deref())?.isConnected;
      const same = left && former.role === role && former.address === address;
      if (same && this.counters.same(former.name, name, node) && this.records.isRedrawn(former.record, record, node)) {
        entry = former;
        entry.node = new WeakRef(node);
        byNode.set(node, entry);
      }
    }
    if (entry) {
      if (words !== entry.words) {
        entry.first ??= { words: entry.words, name: entry.name };
        entry.expected = entry.touched;
      }
      if (entry.first) this.relabelled[entry.key] = { words, name };
      entry.role = role;
      entry.name = name;
      entry.words = words;
      entry.icon = icon;
      entry.address = address;
      entry.record = record;
      entry.touched = false;
    } else {
      entry = {
        key: this.next++,
        node: new WeakRef(node),
        role,
        name,
        selector,
        words,
        icon,
        address,
        record,
        passage,
        first: undefined,
        retired: false,
        touched: false,
        expected: false,
      };
      this.entries.set(entry.key, entry);
      byNode.set(node, entry);
    }
    if (selector) this.bySelector.set(selector, entry);
    return entry.key;
  }

  entry(key: number): Entry | undefined {
    return this.entries.get(key);
  }

  entryOf(node: Node): Entry | undefined {
    const entry = this.byNode.get(node) ?? this.imageByNode.get(node);
    return entry?.retired ? undefined : entry;
  }

  /** Why an element must be refused to one who was shown it as `shown`, if it must. */
  staleness(entry: Entry, shown: Wording = entry): Staleness | undefined {
    const node = entry.node.deref();
    if (!node || !dom(node).isConnected) return 'gone';
    this.records.expire();
    const element = elementOf(node);
    entry.icon &&= iconOf(node, entry.role);
    const words = wordsOf(node, entry.role) || entry.icon;
    const address = addressOf(element, entry.role);
    entry.retired ||= this.isOther(entry, node, this.records.of(element), words, address);
    if (entry.retired) return 'replaced';
    if (words === entry.words ? entry.expected : entry.touched) return undefined;
    const counts = isPlace(address) && differInNumbers(shown.words, words);
    return counts || this.counters.same(shown.words, words, node) ? undefined : 'relabelled';
  }

  /** Whether what it does may depend on what the page shows around it. */
  actsOnRecord({ role, address }: Entry): boolean {
    return ACTING.test(role) && !isPlace(address);
  }

  /** Another element that reads the same, in a row that does too, or in none. */
  twinOf(entry: Entry): Node | undefined {
    const lookOf = ({ role, name, record }: Entry): string => `${role} ${name} ${record?.pieces}`;
    const look = lookOf(entry);
    for (const other of this.entries.values()) {
      const twin = other !== entry && other.name === entry.name && lookOf(other) === look && this.find(other.key);
      if (twin) return twin;
    }
    return undefined;
  }

  /** A passing number for a node that the model never sees, such as an option that `select` found. Always negative. */
  hold(node: Node): number {
    return -this.held.push(node);
  }

  release(): void {
    this.held = [];
  }

  /** The node of a key or of a held number, if it is in the document. */
  find(handle: number): Node | undefined {
    const node = handle < 0 ? this.held[-handle - 1] : this.entries.get(handle)?.node.deref();
    return dom(node)?.isConnected ? node : undefined;
  }

  private isOther(entry: Entry, node: Node, record: Entry['record'], words: string, address: string | null): boolean {
    // A row's neighbours come and go, and with them whether it looks like a row at all.
    if (entry.record && record && !isSameRecord(entry.record, record) && !isCopyOf(entry.record, record)) return true;
    if (entry.touched) return false;
    if (words === entry.words) return entry.address !== address && Boolean(record);
    if (entry.address !== address) return true;
    return (
      !isPlace(address) && differInNumbers(entry.words, words) && !this.counters.maybeSame(entry.words, words, node)
    );
  }

  /** Forgets all but the newest of the elements that left the document. */
  private sweep(): void {
    const gone = [...this.entries.values()].filter(({ node, retired }) => retired || !dom(node.deref())?.isConnected);
    for (const entry of gone.slice(0, -REMEMBERED_GONE / 2)) {
      entry.retired = true;
      this.entries.delete(entry.key);
      if (this.bySelector.get(entry.selector) === entry) this.bySelector.delete(entry.selector);
    }
    this.sweepAt = this.entries.size * 2 + REMEMBERED_GONE;
  }
}

function selectorOf(node: Node, role: string, name: string, isNew: boolean): string {
  if (!isElement(node)) return '';
  const id = dom(node).getAttribute('id');
  return id ? `#${CSS.escape(id)}` : isNew ? stepperPlace(node, role, name) || toolbarPlace(node, role) : '';
}

function addressOf(element: Element, role: string): string | null {
  return role === 'link' ? dom(element).getAttribute('href') : null;
}

/** A link that still leads to the same place is the same link, whatever it counts. */
function isPlace(address: string | null): boolean {
  return Boolean(address) && !/^(#!?$|javascript:)/.test(address ?? '');
}

function wordsOf(node: Node, role: string): string {
  if (isText(node)) return node.data.slice(0, 300);
  const label = dom(node as Element).getAttribute('aria-label');
  if (role === 'img' || !WORDED.test(role)) return role === 'checkbox' || role === 'radio' ? (label ?? '') : '';
  const { textContent, type, value } = dom(node as HTMLInputElement);
  const text = textContent.slice(0, 300) || (type === 'submit' ? value : '');
  // The label of a tab that is only an icon may repeat the count on its badge.
  if (label && role === 'tab' && /^\d{1,3}$/.test(text.trim()) && firstOf(familyOf(node as Element), iconName))
    return label.replace(text.trim(), '');
  // A label may stay while the words under it change. A bare number under one is a badge.
  return label ? (/\p{L}/u.test(text) ? `${label} ${text}` : label) : text.trim() && text;
}

/** What stands in for the words of a control that has none. */
function iconOf(node: Node, role: string): string {
  if (!isElement(node) || !/^(link|button|clickable|menuitem)$/.test(role)) return '';
  // A picture large enough to be content has a UID of its own, and may gain a description.
  return (
    ICON +
    firstOf(familyOf(node), (each) => (isTag(each, 'img') && isPictureSized(each) ? '' : altOf(each) || iconName(each)))
  );
}
