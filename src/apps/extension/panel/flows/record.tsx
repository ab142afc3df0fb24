import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Step, variablesOf } from '../../../../flows/flow';
import { IconButton, STRINGS } from '../../../../ui';
import { Problem } from '../../../../ui/chat';
import { describeFlowStep } from '../../../../ui/describe';
import { Icon } from '../../../../ui/icons';
import { type ScreenProps, TwiceButton } from './parts';
import { Take } from './take';
import { FLOW_WORDS } from './words';

export function RecordScreen({ host, language, onClose }: ScreenProps): JSX.Element {
  const { controller } = host;
  const [t, shared] = [FLOW_WORDS[language].record, STRINGS[language]];
  const [take] = useState(() => new Take(host, t));
  const [saving, setSaving] = useState(false);
  const attempt = (work: () => unknown): Promise<void> => controller.attempt(work).then(() => controller.update());
  const start = (): Promise<void> =>
    take.start().catch(async (problem) => {
      await take.discard();
      onClose();
      throw problem;
    });
  useEffect(() => void attempt(start), []);

  const { status, flow, recorded, picking } = take;
  const steps = flow?.steps ?? [];
  const variables = recorded ? variablesOf(recorded) : [];
  const signOf = ({ expect, sends }: Step): string => {
    if (expect?.text) return t.says(expect.text);
    if (expect?.url) return t.leadsTo(expect.url);
    return sends ? t.sends : expect ? t.changes : t.noSign;
  };
  const warnings = [
    ...take.gaps.map((gap) => t.gap[gap]),
    ...(steps.some((step) => step.do === 'upload') ? [t.upload] : []),
    ...(take.elsewhere ? [t.elsewhere] : []),
  ];
  const save = (event: Event): void => {
    event.preventDefault();
    setSaving(true);
    void attempt(() =>
      take
        .save()
        .then(onClose)
        .finally(() => setSaving(false)),
    );
  };
  return (
    <>
      <div class={`header recording ${status}`} role="status">
        <span class={status === 'on' ? 'dot busy' : 'dot off'} />
        <h1 class="spacer">{{ starting: t.starting, on: t.on, ended: t.ended }[status]}</h1>
        {steps.length > 1 ? (
          <TwiceButton
            label={t.discard}
            again={t.reallyDiscard}
            onClick={() => attempt(() => take.discard().then(onClose))}
          />
        ) : (
          <button type="button" class="button" onClick={() => attempt(() => take.discard().then(onClose))}>
            {t.discard}
          </button>
        )}
      </div>
      <div class="log screen">
        <p class="notice">{status === 'ended' ? t.endedHint : t.hint}</p>
        <ol class="taken" aria-label={t.steps} aria-live="polite">
          {steps.map((step, index) => (
            <li>
              <span class="spacer">{describeFlowStep(step, shared)}</span>
              {index > 0 && <IconButton name="close" label={t.remove(index + 1)} onClick={() => take.remove(index)} />}
            </li>
          ))}
        </ol>
        {warnings.map((text) => (
          <p class="warning" role="alert">
            {text}
          </p>
        ))}
        {variables.length > 0 && (
          <section>
            <h2>{t.variables}</h2>
            <p class="notice">{t.variablesHint}</p>
            {variables.map(({ name, value, password }) => (
              <div key={name} class="row">
                <input
                  aria-label={t.nameOf(name)}
                  defaultValue={take.names.get(name) ?? name}
                  onChange={({ currentTarget: input }) =>
                    attempt(() => take.rename(name, input.value)).then(() => {
                      input.value = take.names.get(name) ?? name;
                    })
                  }
                />
                <span class="hint cut">{password ? t.password : value}</span>
              </div>
            ))}
          </section>
        )}
        {steps.length > 1 && (
          <section>
            <h2>{t.sign}</h2>
            <p class="notice">{signOf(steps.at(-1) as Step)}</p>
            <button
              type="button"
              class="button"
              aria-pressed={Boolean(picking)}
              onClick={() => (picking ? picking.abort() : attempt(() => take.pickSign()))}
            >
              <Icon name="pick" />
              {picking ? t.picking : t.pick}
            </button>
          </section>
        )}
        <Problem problem={controller.state.problem} t={shared} />
      </div>
      <form class="screen-bar" onSubmit={save}>
        <input
          aria-label={t.name}
          required
          pattern=".*\S.*"
          value={take.title}
          onInput={({ currentTarget }) => {
            take.title = currentTarget.value;
          }}
        />
        <button type="submit" class="button primary" disabled={steps.length < 2 || saving}>
          <Icon name={saving ? 'spinner' : 'stop'} />
          {status === 'ended' ? shared.flow.save : t.save}
        </button>
      </form>
    </>
  );
}
