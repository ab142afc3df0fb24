import type { JSX } from 'preact';
import { Secrets } from '../../../policy/secrets';
import { IconButton } from '../../../ui';
import type { PageProps } from '../ui/mount';
import { AddForm, Field, Section } from './fields';

export function SecretsSection({ settings, update, t }: PageProps): JSX.Element {
  function add(field: (name: string) => string): void {
    const sites = field('sites').match(/[^\s,;，；、]+/g) ?? [];
    const added = { [field('name').trim()]: { value: field('value'), sites } };
    // This throws the same message that a task would meet.
    new Secrets(added);
    update(({ secrets }) => ({ secrets: { ...secrets, ...added } }));
  }
  return (
    <Section title={t.secrets.title} hint={t.secrets.hint}>
      <ul class="list">
        {Object.entries(settings.secrets).map(([name, { sites }]) => (
          <li class="row" key={name}>
            <span class="spacer cut">
              <code>{`{{secret:${name}}}`}</code> <span class="hint">{sites.join(', ')}</span>
            </span>
            <IconButton
              name="trash"
              label={`${t.remove} ${name}`}
              onClick={() => update(({ secrets: { [name]: _, ...secrets } }) => ({ secrets }))}
            />
          </li>
        ))}
      </ul>
      <AddForm button={t.add} onSubmit={add}>
        <Field label={t.secrets.name}>
          <input name="name" required spellcheck={false} placeholder="SHOP_PASSWORD" />
        </Field>
        <Field label={t.secrets.value}>
          <input name="value" required type="password" />
        </Field>
        <Field label={t.secrets.sites}>
          <input name="sites" required spellcheck={false} placeholder="shop.example.com" />
        </Field>
      </AddForm>
    </Section>
  );
}
