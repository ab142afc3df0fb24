import type { JSX } from 'preact';
import { testModel } from '../../../agent/models/test';
import { Button, Icon } from '../../../ui';
import { mount, type PageProps } from '../ui/mount';
import { BridgeSection } from './bridge';
import { Radios, Section } from './fields';
import { ModelForm } from './model';
import { Preferences } from './preferences';
import { SecretsSection } from './secrets';
import css from './settings.css?raw';
import { SitesSection } from './sites';
import { Skills } from './skills';
import { testVision } from './test-vision';

function SettingsPage(props: PageProps): JSX.Element {
  const { settings, update, t } = props;
  document.title = `Pagehand · ${t.settings}`;
  const openPanel = (
    <Button
      primary
      label={t.model.openPanel}
      onClick={() => chrome.windows.getCurrent(({ id }) => chrome.sidePanel.open({ windowId: id as number }))}
    />
  );
  return (
    <main>
      <header class="row">
        <span class="logo">
          <Icon name="logo" />
        </span>
        <div>
          <h1>Pagehand</h1>
          <p class="hint">{t.savedHere}</p>
        </div>
      </header>
      <Section title={t.model.title} hint={t.model.hint}>
        <ModelForm
          choice={settings.chat}
          onChange={(chat) => update(() => ({ chat }))}
          test={(model, signal) => testModel(model, { signal })}
          next={openPanel}
          t={t}
        />
      </Section>
      <Section title={t.vision.title} hint={t.vision.hint}>
        <ModelForm
          optional
          choice={settings.vision}
          onChange={(vision) => update(() => ({ vision }))}
          test={testVision}
          t={t}
        />
      </Section>
      <Section title={t.driver.title}>
        <Radios
          look="cards"
          label={t.driver.title}
          value={settings.driver}
          options={[
            ['cdp', t.driver.cdp, t.driver.cdpHint],
            ['content-script', t.driver.script, t.driver.scriptHint],
          ]}
          onChange={(driver) => update(() => ({ driver }))}
        />
      </Section>
      <SitesSection {...props} />
      <BridgeSection {...props} />
      <SecretsSection {...props} />
      <Skills {...props} />
      <Preferences {...props} />
    </main>
  );
}

void mount(SettingsPage, css);
