import type { ComponentChildren, JSX, Ref } from 'preact';
import { Button } from './buttons';
import type { PanelController } from './controller';
import { Icon, IconButton } from './icons';
import type { Strings } from './strings';

export interface ComposerProps {
  controller: PanelController;
  /** Buttons under the text box, such as the picker or dictation. */
  tools?: ComponentChildren;
  inputRef?: Ref<HTMLTextAreaElement>;
}

/** The text box, for a task or for the answer to a question. */
export function Composer({ controller, tools, inputRef, t }: ComposerProps & { t: Strings }): JSX.Element {
  const { running } = controller;
  const { draft, attachments, question, entries } = controller.state;
  const answer = question && !question.choices && !question.secretFor ? question.onAnswer : undefined;
  const onSubmit = running ? answer : (text: string) => controller.send(text);
  const placeholder = answer ? t.answerPlaceholder : entries.length ? t.followUp : t.placeholder;
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!onSubmit || !draft.trim()) return;
    controller.update({ draft: '' });
    onSubmit(draft.trim());
  };
  return (
    <form class="composer" onSubmit={submit}>
      {attachments.length > 0 && (
        <ul class="chips">
          {attachments.map(({ label }, index) => (
            <li class="chip">
              <span class="cut">{label}</span>
              <IconButton
                name="close"
                label={t.remove(label)}
                onClick={() => controller.update({ attachments: attachments.toSpliced(index, 1) })}
              />
            </li>
          ))}
        </ul>
      )}
      {/* The wrapper repeats the text unseen, which makes the box grow with it. */}
      <div class="grow" data-text={draft}>
        <textarea
          ref={inputRef}
          rows={1}
          value={draft}
          placeholder={placeholder}
          aria-label={placeholder}
          onInput={(event) => controller.update({ draft: event.currentTarget.value })}
          onKeyDown={(event) => {
            // Enter also confirms a candidate in an input method; Safari tells that only by the key code.
            if (event.key === 'Enter' && !event.shiftKey && !event.isComposing && event.keyCode !== 229) submit(event);
          }}
        />
      </div>
      <div class="composer-bar">
        {tools}
        <span class="spacer" />
        {running && <Button class="button stop" icon="stop" label={t.stop} onClick={() => controller.stop()} />}
        {onSubmit && (
          <button type="submit" class="send" aria-label={t.send} title={t.send} disabled={!draft.trim()}>
            <Icon name="send" />
          </button>
        )}
      </div>
    </form>
  );
}
