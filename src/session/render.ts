// Every reply leaves through here: masked, fitted to its budget, noted as shown, and turned into text.
import { withoutRemoved } from '../snapshot/diff';
import { parseElements, type SnapshotElement } from '../snapshot/format';
import { estimateTokens } from '../snapshot/tokens';
import { mapStrings } from '../utils/strings';
import { failureIn, toFailure } from './failure';
import type { Facts, PageText, Reply, ToolResult } from './reply';
import type { Session } from './session';
import { fitView } from './view';
import { describeFacts, formatPage } from './wording';

const LEAST_ROOM = 200;

export async function render(session: Session, reply: Reply, usualBudget: number): Promise<ToolResult> {
  const { view, query, budget = usualBudget, image, thumbnail, file, ...given } = reply;
  const facts: Facts = mapStrings(given, session.mask);
  let page: PageText | undefined;
  try {
    const room = Math.max(LEAST_ROOM, budget - estimateTokens(describeFacts(facts).join('\n')));
    page = view && (await fitView(session, view, room, query));
  } catch (error) {
    // What was done must be told even if the page cannot be shown.
    facts.failure ??= mapStrings(toFailure(error), session.mask);
  }
  const shown = page?.kind === 'changes' ? withoutRemoved(page.lines) : (page?.lines ?? []);
  if (view?.capture) session.uids.markShown(shown, view.capture.relabelled);

  const failure = failureIn(facts);
  const said = describeFacts(facts);
  // No change is news only where nothing else is.
  const unchanged = page?.kind === 'changes' && !page.lines.length && !page.moved;
  const unseen = facts.outcomes?.some(
    (outcome) => outcome.unseen || outcome.evidence?.messages.length || outcome.evidence?.copied,
  );
  if (unchanged && !unseen && !failure && !facts.pending?.length) said.push('Nothing changed on the page.');
  let elements: SnapshotElement[] | undefined;
  return {
    // Half of a surrogate pair makes providers refuse the rest of a conversation.
    text: [...said, ...(page && !unchanged ? [formatPage(page)] : [])].join('\n').toWellFormed(),
    summary: said.join('\n').toWellFormed(),
    ...(failure && { isError: true, ...(failure.code && { code: failure.code }) }),
    ...facts,
    ...(page && { page }),
    ...(image && { image }),
    ...(thumbnail && { thumbnail }),
    ...(file && { file }),
    // Most callers want only the text, and a whole page can hold very many.
    get elements() {
      elements ??= view?.capture ? shown.flatMap(parseElements) : [];
      return elements;
    },
  };
}
