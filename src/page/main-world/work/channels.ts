// Sockets, workers and event streams. Nothing says which message answers which, or that no more will come.
import { isPayload, type Ledger, type OpenJob } from './ledger';
import type { JobKind } from './report';

interface Channel {
  /** One for each cause that has sent on it lately. */
  jobs: OpenJob[];
  /** When the last two messages came that did not follow closely on one of the page's. */
  unasked: [last: number, before: number];
}

/** After this long in silence, a message is taken to have had all its answers. */
const SILENCE = 15_000;
/** A port that was given away, or never started, is not heard to receive. */
const LONGEST_DELIVERY = 1000;
const PROMPT = 1200;
const BURST = 100;

/** Gives a function that says whether a server can push to the page. */
export function trackChannels(ledger: Ledger): () => boolean {
  const { win } = ledger;
  const channels = new win.WeakMap<EventTarget, Channel>();
  let connections: (WebSocket | EventSource)[] = [];
  const isOpen = (each: WebSocket | EventSource): boolean => each.readyState < 2;

  const hear = (channel: Channel, message: MessageEvent): void => {
    const [cause, now] = [ledger.causeOf(message), ledger.now()];
    const { jobs } = channel;
    const isPrompt = (job: OpenJob): boolean => now - (job.answeredAt ?? job.at) < PROMPT;
    const [last, before] = channel.unasked;
    const isDue = Math.abs(now - last - (last - before)) < (last - before) / 8;
    const isUnasked = isDue || jobs.every(({ at }) => now - at > PROMPT);
    if (isUnasked && now - last > BURST) channel.unasked = [now, last];
    const { data, target } = message;
    const isBinary = data?.byteLength || ('url' in (target as object) && typeof data !== 'string');
    for (const job of jobs) {
      // A message of a routine that was going on before is no answer. Binary ones all look alike, so their time must tell.
      const isTimely = isBinary && isPrompt(job) && !job.amidFeed && (job.answeredAt || !isDue);
      if (cause.at < job.cause.at && !isTimely) continue;
      if (cause.at < job.cause.at) {
        job.byTiming = true;
        cause.answers = job.cause.at;
      }
      if (job.answeredAt) job.pause = Math.max(job.pause ?? 0, now - job.answeredAt);
      job.answeredAt = now;
    }
  };

  const channelOf = (target: EventTarget): Channel => {
    const known = channels.get(target);
    if (known) return known;
    const channel: Channel = { jobs: [], unasked: [-Infinity, -Infinity] };
    channels.set(target, channel);
    target.addEventListener('message', (message) => hear(channel, message as MessageEvent), true);
    target.addEventListener('close', () => end(target), true);
    return channel;
  };

  const end = (target: EventTarget): void => {
    for (const job of channels.get(target)?.jobs.splice(0) ?? []) ledger.close(job);
  };

  const expectAnswer = (target: EventTarget, kind: JobKind): OpenJob => {
    const channel = channelOf(target);
    const cause = ledger.cause(kind);
    channel.jobs = channel.jobs.filter((job) => {
      // A terminal sends each key, and the echo of one is no late answer to the one before.
      const isFollowed = job.answeredAt && job.cause.kind === 'input' && cause.kind === 'input';
      const isOver = job.cause === cause || isFollowed || ledger.now() - (job.answeredAt ?? job.at) > SILENCE;
      // Several messages at once are one turn.
      if (isOver && job.answeredAt) ledger.finish(job, false);
      else if (isOver) ledger.close(job);
      return !isOver;
    });
    const [last, before] = channel.unasked;
    const job = ledger.open(kind, kind, { amidFeed: ledger.now() - last < PROMPT && last - before < PROMPT }, cause);
    channel.jobs.push(job);
    if (channel.jobs.length > 20) ledger.close(channel.jobs.shift());
    return job;
  };

  const connect = (connection: WebSocket | EventSource, kind: JobKind): void => {
    connections = [...connections.filter(isOpen), connection];
    ledger.owners.set(connection, expectAnswer(connection, kind).cause);
  };
  ledger.wrapClass('WebSocket', (socket: WebSocket) => connect(socket, 'socket'));
  ledger.wrapClass('Worker', (worker: Worker) => void expectAnswer(worker, 'worker'));
  ledger.wrapClass('EventSource', (source: EventSource) => {
    connect(source, 'stream');
    source.addEventListener('error', () => end(source), true);
  });

  const sends = (owner: object | undefined, name: string, kind: JobKind): void =>
    ledger.wrap(owner, name, (_, target: EventTarget) => void expectAnswer(target, kind));
  sends(win.WebSocket?.prototype, 'send', 'socket');
  sends(win.RTCDataChannel?.prototype, 'send', 'socket');
  sends(win.Worker?.prototype, 'postMessage', 'worker');
  sends(win.BroadcastChannel?.prototype, 'postMessage', 'worker');
  // A service worker answers through its container.
  ledger.wrap(
    win.ServiceWorker?.prototype,
    'postMessage',
    () => void expectAnswer(win.navigator.serviceWorker, 'worker'),
  );
  const sendToken = trackTokens(ledger);
  ledger.wrap(win.MessagePort.prototype, 'postMessage', (_, port: MessagePort, [data]) => {
    if (isPayload(data)) expectAnswer(port, 'worker');
    else sendToken(port);
  });
  ledger.wrap(win.EventSource?.prototype, 'close', (_, source: EventSource) => end(source));
  ledger.wrap(win.Worker?.prototype, 'terminate', (_, worker: Worker) => end(worker));
  return () => connections.some(isOpen);
}

/** A scheduler's token may take longer than a frame to cross its channel. Gives the function to call for each. */
function trackTokens(ledger: Ledger): (port: MessagePort) => void {
  const underWay = new ledger.win.WeakMap<MessagePort, OpenJob[]>();
  const link = (from: MessagePort, to: MessagePort): void => {
    const jobs: OpenJob[] = [];
    underWay.set(from, jobs);
    to.addEventListener('message', () => {
      const job = jobs.shift();
      if (job) ledger.finish(job, false);
    });
  };
  ledger.wrapClass('MessageChannel', ({ port1, port2 }: MessageChannel) => {
    link(port1, port2);
    link(port2, port1);
  });
  return (port) => {
    const [cause, jobs] = [ledger.schedule(), underWay.get(port)];
    jobs?.push(ledger.open('timer', 'scheduler', { lifetime: LONGEST_DELIVERY }, cause));
    if (jobs && jobs.length > 20) ledger.close(jobs.shift());
  };
}
