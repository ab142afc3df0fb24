import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../../../ui';
import type { Settings } from '../storage/settings';
import { type PageProps, Prose } from '../ui/mount';
import { Field, Section, Select } from './fields';

export function Preferences({ settings, update, t: { more: t } }: PageProps): JSX.Element {
  const [shortcut, setShortcut] = useState('');
  useEffect(() => void chrome.commands.getAll().then(([command]) => setShortcut(command?.shortcut ?? '')), []);

  function choice<K extends 'language' | 'theme' | 'source'>(key: K, labels: Record<Settings[K], string>): JSX.Element {
    return (
      <Field label={t[key]}>
        <Select
          label={t[key]}
          value={settings[key]}
          options={Object.entries(labels) as [Settings[K], string][]}
          onChange={(value) => update(() => ({ [key]: value }))}
        />
      </Field>
    );
  }

  return (
    <Section title={t.title}>
      <div class="pair">
        {choice('language', { auto: t.auto, 'en-US': 'English', 'zh-CN': '简体中文' })}
        {choice('theme', { auto: t.auto, light: t.light, dark: t.dark })}
        {choice('source', { dom: t.dom, ax: t.ax })}
        <Field label={t.maxSteps}>
          <input
            type="number"
            required
            min={1}
            max={1000}
            defaultValue={settings.maxSteps}
            onChange={({ currentTarget: input }) => {
              const maxSteps = input.valueAsNumber;
              if (input.reportValidity()) update(() => ({ maxSteps }));
            }}
          />
        </Field>
      </div>
      <Field label={t.instructions}>
        <textarea
          rows={3}
          value={settings.instructions}
          onInput={({ currentTarget: { value } }) => update(() => ({ instructions: value }))}
        />
      </Field>
      <div class="row">
        <span class="spacer">
          <Prose text={t.shortcut(shortcut)} />
        </span>
        <Button label={t.changeShortcut} onClick={() => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' })} />
      </div>
    </Section>
  );
}
