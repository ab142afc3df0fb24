// Decides what a job of an action or a page load is worth: a wait, a mention, or neither.
import type { Job } from '../main-world/work/report';

/** `await` holds the reply back. `name` is a doubt, which costs a few words and no time. */
export type Weight = 'await' | 'name' | undefined;

export interface Circumstances {
  now: number;
  /** The caller asked to wait for all that goes on. */
  follows: boolean;
  /** The action has shown no new text, or the page says that it is busy. */
  unanswered: boolean;
  /** It has not changed the page at all, or the page says that it is busy. */
  silent: boolean;
  /** The page says that it is busy. */
  busy: boolean;
  /** A progress bar has started since the action, and is not full. */
  progressing: boolean;
  /** When its work last changed a text or sent a request. */
  activeAt: number;
}

/** As long as a reply waits on a doubt. */
export const PATIENCE = 1200;
const LONGEST_REQUEST = 3000;
const QUIET_TURN = 150;
/** Later timers hide a toast or end a session, unless the page is still to answer. */
const TIMER = { named: 2500, namedIfUnanswered: 6000, followed: 10_000 };
/** How long after its last answer a channel may bring another. */
const LINGER = { socket: 800, worker: 300, unanswered: 1500 };
/** How long a message that nothing has answered may still get one. */
const ANSWER = { socket: 5000, worker: 2500, silent: 10_000 };

/** A page sets its clocks, polls and streams going as it loads, so what repeats then is background. */
export function weighAtLoad(job: Job, { now, follows }: Circumstances): Weight {
  const { kind, turns, delay = 0, request } = job;
  const [age, loopAge] = [now - job.at, now - job.loopAt];
  // More turns than there was time for are not one clock's, but those of several debounced steps.
  if (turns > 2 && delay <= PATIENCE / 2 && job.at - job.loopAt < 2 * delay) return 'await';
  if (request?.beacon || (turns >= 2 && loopAge > (kind === 'timer' || kind === 'request' ? 250 : PATIENCE))) return;
  if (kind === 'timer') {
    if (delay >= 100 && (job.repeats || (turns > 0 && delay >= 250))) return;
    return delay <= (follows ? TIMER.followed : PATIENCE) ? 'await' : undefined;
  }
  if (kind === 'stream') return loopAge < (request ? 1000 : 300) ? 'await' : undefined;
  if (kind === 'socket' || kind === 'worker')
    return !job.answeredAt && !turns && age < (kind === 'socket' ? 300 : 1000) ? 'await' : undefined;
  if (age < LONGEST_REQUEST) return 'await';
  return kind === 'request' ? 'name' : undefined;
}

export function weigh(job: Job, circumstances: Circumstances): Weight {
  const { now, activeAt, follows } = circumstances;
  const { kind, turns, delay = 0, repeats } = job;
  // What a server's messages set going again and again is a feed's. If the action asked for them, its channel says so.
  if (job.request?.beacon || (job.cause.kind === 'push' && job.cause.recurs && turns >= 2)) return;
  const isLoop = (turns >= 2 || repeats) && now - job.loopAt > PATIENCE;
  if (isLoop && kind !== 'request' && kind !== 'stream' && kind !== 'storage') {
    // A caret that blinks or a heartbeat has gone round often enough, with no effect, to be known for one.
    const isIdle = now - activeAt > Math.max(PATIENCE - 100, 1.5 * delay);
    if (isIdle && turns >= (repeats ? 2 : 5)) return;
    // Once a turn has had no effect, a little more waiting tells.
    const isQuiet = isIdle || job.at - activeAt > QUIET_TURN;
    // A slow interval is not worth a doubt for each of its first turns, once the action has had its answer.
    if (repeats && delay > TIMER.named && (turns ? isQuiet : !follows) && !circumstances.unanswered) return;
    if (kind === 'timer') return isQuiet && delay <= PATIENCE ? 'await' : 'name';
  }
  const weight = kind === 'timer' ? weighTimer(job, circumstances) : weighOpen(job, circumstances);
  return isLoop && weight ? 'name' : weight;
}

function weighTimer({ at, delay = 0, turns }: Job, { now, follows, unanswered }: Circumstances): Weight {
  if (delay <= PATIENCE || (delay <= TIMER.named && at + delay - now < PATIENCE / 2)) return 'await';
  const longest = follows || turns ? TIMER.followed : unanswered ? TIMER.namedIfUnanswered : TIMER.named;
  return delay <= longest ? 'name' : undefined;
}

function weighOpen({ kind, at, answeredAt, pause = 0, byTiming }: Job, circumstances: Circumstances): Weight {
  const { now, unanswered, silent, progressing, activeAt } = circumstances;
  const quiet = now - (answeredAt ?? at);
  if (kind === 'stream') return quiet < PATIENCE ? 'await' : 'name';
  if (kind !== 'socket' && kind !== 'worker') return quiet < LONGEST_REQUEST ? 'await' : 'name';
  if (progressing) return quiet < PATIENCE ? 'await' : 'name';
  if (!answeredAt) return quiet < PATIENCE ? 'await' : quiet < ANSWER[silent ? 'silent' : kind] ? 'name' : undefined;
  // Chatter that changes nothing is the connection's own, such as its acknowledgements.
  if (byTiming && !unanswered && now - activeAt > PATIENCE) return;
  if (quiet < LINGER[unanswered && silent ? 'unanswered' : kind]) return 'await';
  if (byTiming && silent && quiet < ANSWER.socket) return 'name';
  // A doubt that is soon over costs less to wait out than to tell.
  if (quiet < Math.min(2 * pause, ANSWER.socket)) return pause < LINGER.socket ? 'await' : 'name';
  // The first answer was only a receipt.
  return quiet < ANSWER.silent && circumstances.busy ? 'name' : undefined;
}

/** One that is too long to wait for may stand for the outcome, as a bar that fills does. `left` is its time to go. */
export function weighAnimation(left: number, { follows, unanswered }: Circumstances): Weight {
  return left <= (follows ? TIMER.followed : TIMER.namedIfUnanswered) && unanswered ? 'name' : undefined;
}
