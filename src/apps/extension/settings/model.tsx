import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { PRESETS } from '../../../agent/models/presets';
import type { ModelConfig, ModelTest } from '../../../agent/types';
import { Button, Icon, IconButton } from '../../../ui';
import { type Endpoint, endpointOf, type ModelChoice, modelOf, type Provider } from '../storage/settings';
import { Prose } from '../ui/mount';
import type { Words } from '../ui/strings';
import { Field, Radios } from './fields';

const EYE =
  'M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z';

interface Props {
  choice: ModelChoice;
  onChange(choice: ModelChoice): void;
  test(model: ModelConfig, signal: AbortSignal): Promise<ModelTest>;
  /** Choosing no provider is an option too. */
  optional?: boolean;
  /** Shown once the test has passed. */
  next?: ComponentChildren;
  t: Words;
}

export function ModelForm(props: Props): JSX.Element {
  const { choice, t } = props;
  const options = Object.entries(PRESETS).map(([id, { label }]): [Provider | '', string] => [id as Provider, label]);
  if (props.optional) options.unshift(['', t.model.none]);
  return (
    <>
      <Radios
        look="pills"
        label={t.model.provider}
        value={choice.provider}
        options={[...options, ['custom', t.model.custom]]}
        onChange={(provider) => props.onChange({ ...choice, provider })}
      />
      {choice.provider && <EndpointForm key={choice.provider} {...props} provider={choice.provider} />}
    </>
  );
}

function EndpointForm({ choice, provider, onChange, test, next, t }: Props & { provider: Provider }): JSX.Element {
  const preset = provider === 'custom' ? undefined : PRESETS[provider];
  const endpoint = endpointOf(choice, provider);
  const [shown, setShown] = useState(false);
  const [trial, setTrial] = useState<{ controller: AbortController; result?: ModelTest }>();
  useEffect(() => () => trial?.controller.abort(), [trial?.controller]);

  const bind = (name: keyof Endpoint) => ({
    value: endpoint[name],
    spellcheck: false,
    onInput({ currentTarget: { value } }: { currentTarget: HTMLInputElement }): void {
      setTrial(undefined);
      onChange({ provider, endpoints: { ...choice.endpoints, [provider]: { ...endpoint, [name]: value } } });
    },
  });

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    const controller = new AbortController();
    setTrial({ controller });
    const result = await test(modelOf(choice) as ModelConfig, controller.signal);
    if (!controller.signal.aborted) setTrial({ controller, result });
  }

  const result = trial?.result;
  const testing = trial && !result;
  return (
    <form class="stack" autocomplete="off" onSubmit={submit}>
      <div class="row key">
        <Field label={preset?.keyVariables.length ? t.model.key : t.model.keyOptional}>
          {shown ? <input {...bind('apiKey')} /> : <input type="password" {...bind('apiKey')} />}
        </Field>
        <IconButton path={EYE} label={t.model.showKey} pressed={shown} onClick={() => setShown(!shown)} />
        {preset?.keyPage && (
          <a href={preset.keyPage} target="_blank" rel="noopener noreferrer">
            {t.model.getKey}
          </a>
        )}
      </div>
      <div class="pair">
        <Field label={t.model.name}>
          <input required {...bind('model')} />
        </Field>
        <Field label={t.model.address}>
          <input
            required={!preset}
            placeholder={preset?.baseURL ?? 'https://llm.example.com/v1'}
            {...bind('baseURL')}
          />
        </Field>
      </div>
      <div class="row">
        <Button
          type="submit"
          primary={!result?.ok}
          label={testing ? t.model.testing : t.model.test}
          disabled={testing}
        />
        {result?.ok ? next : !preset && <span class="hint">{t.model.addressHint}</span>}
      </div>
      <div role="status">
        {result && (
          <div class={result.ok ? 'error passed' : 'error'}>
            <Icon name={result.ok ? 'check' : 'alert'} />
            <p>
              <strong>{result.ok ? t.model.works : t.model.fails}</strong>
              <Prose text={result.message} />
            </p>
          </div>
        )}
      </div>
    </form>
  );
}
