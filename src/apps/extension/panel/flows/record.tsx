import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Step, variablesOf } from '../../../../flows/flow';
import { Button, IconButton, STRINGS } from '../../../../ui';
import { Problem } from '../../../../ui/chat';
import { describeFlowStep } from '../../../../ui/describe';
import { type ScreenProps, TwiceButton } from './parts';
import { Take } from './take';

export function RecordScreen({ host, language, t: { record: t }, onClose }: ScreenProps): JSX.Element {
  const { controller } = host;
  const shared = STRINGS[language];
  const [take] = useState(() => new Take(host));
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
  const discard = (): Promise<void> => attempt(() => take.discard().then(onClose));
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
          <TwiceButton label={t.discard} again={t.reallyDiscard} onClick={discard} />
        ) : (
          <Button label={t.discard} onClick={discard} />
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
            <Button
              icon="pick"
              label={picking ? t.picking : t.pick}
              aria-pressed={Boolean(picking)}
              onClick={() => (picking ? picking.abort() : attempt(() => take.pickSign()))}
            />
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
        <Button
          type="submit"
          primary
          icon={saving ? 'spinner' : 'stop'}
          label={status === 'ended' ? shared.flow.save : t.save}
          disabled={steps.length < 2 || saving}
        />
      </form>
    </>
  );
}
