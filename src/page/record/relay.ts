// Runs before a document's own scripts, so that none of them can keep an event from the recording.
// It holds what a quick person does until the watcher has arrived.
import { ask } from '../dom/channel';
import type { WorkReport } from '../main-world/work/report';
import { BINDING, RELAY } from './reports';

export type Hear = (event: Event, target: Node) => void;

export interface Relay {
  listen(to: EventTarget): void;
  connect(hear: Hear): void;
  /** How many milliseconds before the latest such request its cause came, where the page's ledger knows. */
  causeOf(method: string, url: string): number | undefined;
  stop(): void;
}

const PASSING = ['pointermove', 'pointerover'];
const TYPES = [
  ...PASSING,
  ...['pointerdown', 'pointerup', 'pointercancel', 'click', 'dblclick', 'dragstart', 'drop', 'dragend'],
  ...['keydown', 'keyup', 'beforeinput', 'input', 'paste', 'cut', 'focusout', 'beforeunload'],
];
const MOST_HELD = 500;
const RECENT_MS = 10_000;
const world = globalThis as { [RELAY]?: Relay; [BINDING]?: (payload: string) => void };

function createRelay(): Relay {
  const life = new AbortController();
  const held: Parameters<Hear>[] = [];
  let hear: Hear | undefined;
  const relay = (event: Event): void => {
    if (!event.isTrusted) return;
    const target = event.composedPath()[0] as Node;
    if (hear) hear(event, target);
    else if (event.type === 'beforeunload') {
      if (held.some(([{ type }]) => /down$/.test(type))) world[BINDING]?.('{"report":{"omitted":"early"}}');
    } else if (!PASSING.includes(event.type) && held.length < MOST_HELD) held.push([event, target]);
  };
  return {
    listen(to) {
      for (const type of TYPES) to.addEventListener(type, relay, { capture: true, passive: true, signal: life.signal });
    },
    connect(watcher) {
      hear = watcher;
      for (const each of held.splice(0)) hear(...each);
    },
    causeOf(method, url) {
      const report: WorkReport | null = JSON.parse(ask(document, `work ${performance.now() - RECENT_MS}`) ?? 'null');
      const request = Object.values(report?.requests ?? {}).findLast(
        (each) => each.method === method && each.url === url,
      );
      return request && request.cause.kind !== 'guess' ? request.at - request.cause.at : undefined;
    },
    stop() {
      life.abort();
      delete world[RELAY];
    },
  };
}

world[RELAY] ??= createRelay();
world[RELAY].listen(window);
