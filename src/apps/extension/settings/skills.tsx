import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { parseSkill } from '../../../agent/skills/parse';
import { Button, IconButton } from '../../../ui';
import { messageOf } from '../../../utils/errors';
import { Failure, type PageProps } from '../ui/mount';
import { Section } from './fields';

const MOST_BYTES = 2_000_000;

export function Skills({ settings, update, t }: PageProps): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState('');
  const without = (name: string) => settings.skills.filter((skill) => skill.name !== name);

  async function add(files: File[]): Promise<void> {
    const wanted = files.filter((file) => !file.webkitRelativePath.includes('/.'));
    if (wanted.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error(t.skills.tooLarge);
    const texts = wanted.map(async (file) => [file.webkitRelativePath.replace(/^[^/]*\//, ''), await file.text()]);
    const skill = parseSkill(Object.fromEntries(await Promise.all(texts)));
    update(() => ({ skills: [...without(skill.name), skill] }));
  }

  return (
    <Section title={t.skills.title} hint={t.skills.hint}>
      <ul class="list">
        {settings.skills.map(({ name, description }) => (
          <li class="row" key={name}>
            <span class="spacer cut">
              {name} <span class="hint">{description}</span>
            </span>
            <IconButton
              name="trash"
              label={`${t.remove} ${name}`}
              onClick={() => update(() => ({ skills: without(name) }))}
            />
          </li>
        ))}
      </ul>
      <div>
        <Button label={t.skills.add} onClick={() => chooser.current?.click()} />
        <input
          ref={chooser}
          type="file"
          hidden
          {...{ webkitdirectory: true }}
          onChange={({ currentTarget: input }) => {
            setFailure('');
            add([...(input.files ?? [])]).catch((error) => setFailure(messageOf(error)));
            input.value = '';
          }}
        />
      </div>
      {failure && <Failure text={failure} />}
    </Section>
  );
}
