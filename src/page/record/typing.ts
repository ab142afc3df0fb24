import { codeBoxes, type FieldState, stateOf } from '../act/fields';
import type { PageContext } from '../api';
import type { Moment } from './moment';
import type { Intent } from './reports';

export const takesText = ({ kind, readOnly, disabled, sink }: FieldState): boolean =>
  /^(text|rich|code|picker|stepper)$/.test(kind) && !readOnly && !disabled && (!sink || kind === 'code');

/** All the editing of one field, whatever keys it took, until the person turns to something else. */
export class Typing {
  /** A row of boxes for a code is one field. */
  private readonly boxes: HTMLElement[];
  private value: string;
  private secret = false;

  constructor(
    private readonly context: PageContext,
    readonly field: HTMLElement,
    readonly moment: Moment,
    /** The field has its new value already, as after autofill. */
    changed = false,
  ) {
    this.boxes = codeBoxes(field);
    const value = this.read();
    this.value = changed ? `${value} ` : value;
  }

  get key(): number | undefined {
    return this.moment.control(this.field)?.uid;
  }

  get spansBoxes(): boolean {
    return this.boxes.length > 0;
  }

  /** The page has taken the text out of the field, as when a key sends a message or makes a tag. */
  get wasTaken(): boolean {
    return this.moment.id !== undefined && this.value.trim() !== '' && !(this.field.isConnected && this.read().trim());
  }

  covers(field: HTMLElement): boolean {
    return field === this.field || this.boxes.includes(field);
  }

  /** The step so far, if the value is another than at the last call. */
  update(): Intent | undefined {
    const value = this.field.isConnected ? this.read() : this.value;
    if (value === this.value) return undefined;
    this.value = value;
    return { do: 'fill', on: this.key, value, secret: this.secret, sets: true };
  }

  private read(): string {
    const { editors, privacy } = this.context;
    const states = (this.spansBoxes ? this.boxes : [this.field]).map((each) => stateOf(each, editors, privacy));
    this.secret ||= states.some(({ secret }) => secret);
    return states.map(({ value }) => value).join('');
  }
}
