import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { inputToShow } from '../agent/history/passwords';
import { describeStep } from './describe';
import type { StepEntry } from './entries';
import { Icon } from './icons';
import type { Strings } from './strings';

const ICONS = {
  running: 'spinner',
  waiting: 'dot',
  done: 'check',
  failed: 'close',
  skipped: 'dash',
  unknown: 'unknown',
} as const;

/** One tool call in plain words, a line for each action. It opens to show what was sent and what came back. */
export function Step({ step, running, t }: { step: StepEntry; running: boolean; t: Strings }): JSX.Element {
  const [open, setOpen] = useState(false);
  const lines = useMemo(() => describeStep(step, running, t), [step, running, t]);
  return (
    <details class="step" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="step-lines">
          {lines.map(({ text, state, reason, notes }) => (
            <span class={`step-line ${state}`}>
              <span class="step-state" role="img" aria-label={t.state[state]} title={t.state[state]}>
                <Icon name={ICONS[state]} />
              </span>
              <span class="step-words">
                <span>
                  {text}
                  {(state === 'skipped' || state === 'unknown') && (
                    <small aria-hidden="true"> · {t.state[state]}</small>
                  )}
                </span>
                {reason && <span class="step-reason">{reason}</span>}
                {notes.map((note) => (
                  <span class="step-note">{note}</span>
                ))}
              </span>
            </span>
          ))}
          {step.thumbnail?.startsWith('data:image/') && <img class="thumbnail" src={step.thumbnail} alt={t.lookedAt} />}
        </span>
        <Icon name="chevron" />
      </summary>
      {open && (
        <div class="step-detail">
          <Detail
            label={t.request}
            text={`${step.tool} ${JSON.stringify(inputToShow(step.tool, step.input, step.outcomes))}`}
          />
          {step.output && <Detail label={t.result} text={step.output} />}
        </div>
      )}
    </details>
  );
}

function Detail({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <figure>
      <figcaption>{label}</figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
