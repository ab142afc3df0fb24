import type { JSX } from 'preact';
import { parseCode } from '../../../bridge/pairing';
import { Button } from '../../../ui';
import { type PageProps, Prose } from '../ui/mount';
import { useBridge } from '../ui/use-bridge';
import { AddForm, Field, Section } from './fields';

export function BridgeSection({ settings, update, t }: PageProps): JSX.Element {
  const [{ state, clients }] = useBridge();
  const pair = (code: string): void => {
    const pairing = parseCode(code);
    if (!pairing) throw new Error(t.bridge.invalid);
    update(() => ({ pairing }));
  };
  return (
    <Section title={t.bridge.title} hint={settings.pairing ? t.bridge.paired : t.bridge.hint}>
      {settings.pairing ? (
        <div class="row">
          <span class={`dot ${state}`} />
          <span role="status" class="spacer">
            <Prose text={t.bridge.state[state]} />
            {clients.map(({ name }) => ` · ${name}`)}
          </span>
          <Button label={t.bridge.unpair} onClick={() => update(() => ({ pairing: null }))} />
        </div>
      ) : (
        <AddForm button={t.bridge.pair} onSubmit={(field) => pair(field('code'))}>
          <Field label={t.bridge.code}>
            <input name="code" required spellcheck={false} placeholder="00000-XXXXX-XXXXX-XXXXX-XXXXX" />
          </Field>
        </AddForm>
      )}
    </Section>
  );
}
