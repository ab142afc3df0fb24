import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from './buttons';
import { Markdown } from './markdown';
import type { Question } from './state';
import type { Strings } from './strings';

/** It has a field of its own, as the text box shows its draft and keeps it over a page load. */
export function SecretQuestion({ question, t }: { question: Question; t: Strings }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), [question]);
  const submit = (event: Event): void => {
    event.preventDefault();
    question.onAnswer(field.current?.value ?? '');
  };
  return (
    <form onSubmit={submit}>
      <fieldset class="question">
        <legend>{t.question}</legend>
        <Markdown text={question.text} />
        <label>
          {t.secretFor(question.secretFor ?? '')}
          <input ref={field} type="password" autocomplete="off" required />
        </label>
        <div class="choices">
          <Button type="submit" primary label={t.send} />
          <Button label={t.cannot} onClick={() => question.onAnswer('')} />
        </div>
      </fieldset>
    </form>
  );
}
