import type { AgentHooks, AgentOptions, CustomTool, Model, ModelConfig, RequestHooks, Skill } from '../../agent/types';
import type { ControlLists } from '../../drivers/dom';
import type { Rules } from '../../policy/types';
import type { ToolboxOptions } from '../../tools/toolbox';
import type { Theme } from '../../ui/styles';
import type { Pagehand } from './pagehand';

type SharedWithAgent =
  | 'temperature'
  | 'maxRetries'
  | 'stallTimeoutMs'
  | 'maxSteps'
  | 'contextTokens'
  | 'instructions'
  | 'customSystemPrompt'
  | 'transformPageContent';

export interface PanelOptions {
  title?: string;
  /** Default `auto`, which follows the system. */
  theme?: Theme;
  /** Default `right`. */
  position?: 'left' | 'right';
  /** Start open, and not as a button. */
  open?: boolean;
  /** Tasks that an empty chat offers. */
  suggestions?: string[];
  /** Offer to save a task that worked, and to replay it. Default true. */
  flows?: boolean;
}

export interface PagehandOptions
  extends Pick<AgentOptions, SharedWithAgent>,
    AgentHooks<Pagehand>,
    RequestHooks,
    Omit<ModelConfig, 'model'>,
    Pick<ToolboxOptions, 'enable' | 'maxTokens'>,
    ControlLists {
  /** A name for `baseURL` or `provider`, `provider/name`, or any AI SDK model. `call` and `replay` need none. */
  model?: string | Model;
  /** Looks at images. Without it, embedded text recognition does. */
  visionModel?: ModelConfig | Model;
  /** The language of the panel and of answers. By default the panel follows the page, and answers the task. */
  language?: 'en-US' | 'zh-CN';
  /** Adds tools or replaces those of the same name; `null` removes one. */
  customTools?: Record<string, CustomTool<unknown, Pagehand> | null>;
  /** Each is a skill, or the address of its SKILL.md. */
  skills?: (Skill | string)[];
  rules?: Rules;
  /** Keep the user's clicks and keys from the page while a task runs. Default true. */
  enableMask?: boolean;
  /** `false` leaves the page's looks untouched. */
  panel?: boolean | PanelOptions;
  /** The address of the folder that holds `ocr/`. The script tag's default is its own folder. */
  files?: string;
}

/** Gives a custom tool's `execute` the type of its schema. */
export function tool<Input>(definition: CustomTool<Input, Pagehand>): CustomTool<Input, Pagehand> {
  return definition;
}
