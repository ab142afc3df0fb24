import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { MASK } from '../page/read/privacy';
import { messageOf } from '../utils/errors';
import { Button } from './buttons';
import { Composer, type ComposerProps } from './composer';
import { explainError } from './describe';
import type { EndEntry, Entry } from './entries';
import type { FlowStore } from './flow-store';
import { Icon } from './icons';
import { Markdown } from './markdown';
import { SecretQuestion } from './secret-question';
import { type Question, UserError } from './state';
import { Step } from './step';
import { type Language, STRINGS, type Strings } from './strings';

export interface ChatProps extends ComposerProps {
  language: Language;
  flows: FlowStore | undefined;
  /** Shown between the messages and the text box. */
  notice?: string;
  /** Shown under the greeting of an empty chat. */
  welcome?: ComponentChildren;
  /** Tasks that an empty chat offers. */
  suggestions?: string[];
}

/** How near the end, in pixels, the reader must be for new messages to scroll into view. */
const FOLLOW_WITHIN = 40;

/** The chat. It fills its parent, and keeps no state of its own. */
export function Chat(props: ChatProps): JSX.Element {
  const { controller, language } = props;
  const { entries, question, picking, problem } = controller.state;
  const t = STRINGS[language];
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const last = entries.at(-1);
  useLayoutEffect(() => {
    if (last && (following.current || last.kind === 'user')) log.current?.scrollTo(0, log.current.scrollHeight);
  });

  const notice = picking ? t.picking : props.notice;
  const Card = question?.secretFor ? SecretQuestion : QuestionCard;
  const typedQuestion = question && !question.choices ? question : undefined;
  const busyElsewhere = question || last?.kind === 'answer' || (last?.kind === 'step' && last.state === 'running');
  return (
    <div class="chat" lang={language}>
      <div
        ref={log}
        class="log"
        role="log"
        aria-label={t.chat}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
        tabIndex={0}
        onScroll={({ currentTarget: pane }) => {
          following.current = pane.scrollHeight - pane.scrollTop - pane.clientHeight < FOLLOW_WITHIN;
        }}
      >
        {!last && <Welcome {...props} t={t} />}
        {entries.map((entry) =>
          entry.kind === 'end' ? (
            <End end={entry} t={t} language={language}>
              {entry === last && <NextStep {...props} end={entry} t={t} />}
            </End>
          ) : (
            !(typedQuestion && entry === last && entry.kind === 'step') && (
              <Message entry={entry} running={controller.running} t={t} />
            )
          ),
        )}
        {question && <Card question={question} t={t} />}
        {controller.running && !busyElsewhere && (
          <p class="thinking" aria-hidden="true" key={entries.length}>
            {t.thinking}
            <span class="slow">{t.slow}</span>
          </p>
        )}
      </div>
      <div class="banners" role="status">
        <Problem problem={problem} t={t} />
        {notice && <p class="banner">{notice}</p>}
        {controller.interrupted && (
          <p class="banner">
            {t.interrupted}
            <Button primary label={t.resume} onClick={() => controller.attempt(() => controller.resume())} />
          </p>
        )}
      </div>
      <Composer {...props} t={t} />
    </div>
  );
}

function Welcome({ t, suggestions, welcome, controller }: ChatProps & { t: Strings }): JSX.Element {
  return (
    <div class="welcome">
      <span class="logo">
        <Icon name="logo" />
      </span>
      <h2>{t.welcome}</h2>
      <p>{t.welcomeHint}</p>
      {suggestions?.map((task) => (
        <button type="button" class="suggestion" onClick={() => controller.send(task)}>
          {task}
        </button>
      ))}
      {welcome}
    </div>
  );
}

function Message({
  entry,
  running = false,
  t,
}: {
  entry: Exclude<Entry, EndEntry>;
  running?: boolean;
  t: Strings;
}): JSX.Element {
  switch (entry.kind) {
    case 'user':
      return (
        <div class="user">
          <span class="unseen">{t.you}: </span>
          {entry.context && <span class="user-context cut">{entry.context}</span>}
          {entry.text}
        </div>
      );
    case 'answer':
      // A screen reader waits for the whole answer instead of reading each fragment.
      return (
        <div class="answer" aria-busy={entry.partial}>
          <Markdown text={entry.text} />
        </div>
      );
    case 'step': {
      if (entry.tool !== 'ask_user' || entry.state !== 'done') return <Step step={entry} running={running} t={t} />;
      const { question, secret } = entry.input as { question: string; secret?: boolean };
      return (
        <>
          <Message entry={{ kind: 'answer', text: question }} t={t} />
          <Message entry={{ kind: 'user', text: secret ? MASK : (entry.output ?? '') }} t={t} />
        </>
      );
    }
    case 'retry':
      return (
        <p class="notice" title={entry.text}>
          {t.retrying(entry.attempt)}
        </p>
      );
    case 'notice':
      return <p class="notice">{entry.text}</p>;
    case 'error':
      return <Failure text={explainError(entry, t)} detail={entry.text} t={t} />;
  }
}

/** Why the last thing that the user asked for did not happen. */
export function Problem({ problem, t }: { problem: unknown; t: Strings }): JSX.Element | null {
  if (problem === undefined) return null;
  if (problem instanceof UserError) return <Failure text={problem.message} t={t} />;
  return <Failure text={t.failure.start} detail={messageOf(problem)} t={t} />;
}

function Failure({ text, detail, t }: { text: string; detail?: string; t: Strings }): JSX.Element {
  return (
    <div class="error" role="alert">
      <Icon name="alert" />
      <div>
        <p>{text}</p>
        {detail && (
          <details>
            <summary>{t.details}</summary>
            <p lang="en">{detail}</p>
          </details>
        )}
      </div>
    </div>
  );
}

/** The button on the closing line of the latest task. */
function NextStep({ end, controller, flows, t }: ChatProps & { end: EndEntry; t: Strings }): JSX.Element | null {
  const { flow, entries } = controller.state;
  const save = (): void => {
    if (flow) flows?.add(flow);
    controller.update({ flow: undefined, entries: [...entries, { kind: 'notice', text: t.flow.saved }] });
  };
  if (controller.running) return null;
  if (end.retriable) {
    return <Button primary icon="retry" label={t.retry} onClick={() => controller.attempt(() => controller.retry())} />;
  }
  return flow ? (
    <Button icon="save" label={t.flow.save} title={t.flow.saveHint} onClick={() => controller.attempt(save)} />
  ) : null;
}

function End(props: { end: EndEntry; t: Strings; language: Language; children: ComponentChildren }): JSX.Element {
  const { end, t } = props;
  const number = new Intl.NumberFormat(props.language, { maximumFractionDigits: 1 }).format;
  const { promptTokens, cachedTokens, completionTokens, totalTokens, estimated } = end.usage;
  return (
    <>
      {end.replayed && (
        <p>{t.flow.replayed(end.steps) + (end.outcome === 'unconfirmed' ? t.gap + t.flow.unconfirmed : '')}</p>
      )}
      <div class={`end ${end.outcome}`}>
        <strong>{t.outcome[end.outcome]}</strong>
        <span>{t.steps(end.steps)}</span>
        <span title={t.tokenDetail(number(promptTokens), number(cachedTokens), number(completionTokens))}>
          {t.tokens((estimated ? '≈' : '') + number(totalTokens))}
        </span>
        <span>{t.seconds(number(end.ms / 1000))}</span>
        {props.children}
      </div>
    </>
  );
}

function QuestionCard({ question, t }: { question: Question; t: Strings }): JSX.Element {
  // A question that is typed may also be a request to log in.
  const choices = question.choices ?? [t.handedBack, t.cannot].map((label) => ({ label, value: label }));
  return (
    <fieldset class="question">
      <legend>{t.question}</legend>
      <Markdown text={question.text} />
      <div class="choices">
        {choices.map(({ value, label }, index) => (
          <Button primary={question.choices && !index} label={label} onClick={() => question.onAnswer(value)} />
        ))}
      </div>
    </fieldset>
  );
}
