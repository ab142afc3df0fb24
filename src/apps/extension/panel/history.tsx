import type { JSX } from 'preact';
import { IconButton, type Language, STRINGS } from '../../../ui';
import { DeleteButton } from '../../../ui/delete-button';
import { saveToDownloads } from '../../../ui/save-file';
import { exportConversation, listConversations, watchConversations } from '../storage/conversations';
import type { Words } from '../ui/strings';
import { useLive } from '../ui/use-live';

interface Props {
  language: Language;
  onOpen(id: string): void;
  onDelete(id: string): Promise<void>;
  /** Runs `work`, and shows its failure. */
  attempt(work: () => unknown): void;
  t: Words;
}

export function History({ language, onOpen, onDelete, attempt, t: { panel: t } }: Props): JSX.Element {
  const summaries = useLive(listConversations, watchConversations);
  const when = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <ul class="history" aria-label={t.history}>
      {summaries?.length === 0 && <li class="hint">{t.noHistory}</li>}
      {summaries?.map(({ id, title, updated }) => (
        <li class="row" key={id}>
          <button type="button" class="reopen" onClick={() => onOpen(id)}>
            <span class="cut">{title}</span>
            <span class="hint">{when.format(updated)}</span>
          </button>
          <DeleteButton label={t.delete(title)} t={STRINGS[language]} onDelete={() => attempt(() => onDelete(id))}>
            <IconButton name="download" label={t.export(title)} onClick={() => attempt(() => download(id, updated))} />
          </DeleteButton>
        </li>
      ))}
    </ul>
  );
}

async function download(id: string, updated: number): Promise<void> {
  const name = `pagehand-${new Date(updated).toISOString().slice(0, 10)}-${id.slice(0, 8)}.json`;
  await saveToDownloads({ name, text: await exportConversation(id) });
}
