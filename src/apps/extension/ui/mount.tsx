import { type ComponentType, type JSX, render } from 'preact';
import { adoptStyles, type Language } from '../../../ui';
import { messageOf } from '../../../utils/errors';
import { readSettings, type Settings, updateSettings, watchSettings } from '../storage/settings';
import common from './common.css?raw';
import { languageIn, WORDS, type Words } from './strings';

export interface PageProps {
  settings: Settings;
  update(change: (settings: Settings) => Partial<Settings>): void;
  language: Language;
  t: Words;
}

/** Shows one of the extension's pages in the user's language and theme, and again whenever the settings change. */
export async function mount(Page: ComponentType<PageProps>, css: string): Promise<void> {
  const { documentElement: root, body } = document;
  root.className = 'pagehand';
  adoptStyles(document, common, css);
  let writing = 0;

  function draw(settings: Settings): void {
    const language = languageIn(settings);
    root.lang = language;
    root.dataset.theme = settings.theme;
    const update: PageProps['update'] = (change) => {
      draw({ ...settings, ...change(settings) });
      writing++;
      updateSettings(change)
        .finally(() => writing--)
        .then(reload, fail);
    };
    render(<Page settings={settings} update={update} language={language} t={WORDS[language]} />, body);
  }

  function fail(error: unknown): void {
    render(<Failure text={messageOf(error)} />, body);
  }

  // While the user types, what is stored lags behind the field.
  const reload = (): Promise<void> => readSettings().then((stored) => (writing ? undefined : draw(stored)), fail);
  watchSettings(reload);
  await reload();
}

export function Failure({ text }: { text: string }): JSX.Element {
  return (
    <p class="error" role="alert">
      <Prose text={text} />
    </p>
  );
}

/** Plain text, with what stands between backticks as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <span>{text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part))}</span>;
}
