import type { JSX } from 'preact';
import { Sites } from '../../../policy/sites';
import { IconButton } from '../../../ui';
import type { PageProps } from '../ui/mount';
import { AddForm, Field, Section, Select } from './fields';

export function SitesSection({ settings, update, t }: PageProps): JSX.Element {
  const setRule = (site: string, rule: 'always' | 'never'): void =>
    update(({ sites }) => ({ sites: { ...sites, [site]: rule } }));
  const block = (typed: string): void => {
    const address = typed.replace(/^[a-z]+:\/\//i, '');
    const host = URL.parse(`https://${address}`)?.hostname;
    if (!host || host.includes('%')) throw new Error(t.sites.invalid);
    // Under a scheme with no default port, 443 is kept too.
    const port = URL.parse(`site://${address}`)?.port;
    const site = port ? `${host}:${port}` : host;
    // A pattern that the rules refuse would stop every task.
    new Sites([site]);
    setRule(site, 'never');
  };
  return (
    <Section title={t.sites.title} hint={t.sites.hint}>
      <ul class="list">
        {Object.entries(settings.sites).map(([site, rule]) => (
          <li class="row" key={site}>
            <span class="spacer">{site}</span>
            <Select
              label={t.sites.rule(site)}
              value={rule}
              options={[
                ['always', t.sites.always],
                ['never', t.sites.never],
              ]}
              onChange={(value) => setRule(site, value)}
            />
            <IconButton
              name="trash"
              label={`${t.remove} ${site}`}
              onClick={() => update(({ sites: { [site]: _, ...sites } }) => ({ sites }))}
            />
          </li>
        ))}
      </ul>
      <AddForm button={t.sites.never} onSubmit={(field) => block(field('site').trim())}>
        <Field label={t.sites.site}>
          <input name="site" required spellcheck={false} placeholder="bank.example.com" />
        </Field>
      </AddForm>
    </Section>
  );
}
