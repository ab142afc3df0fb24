// The entry of `pagehand/embed`. Importing it touches no DOM.
export type { CustomTool, HistoryEntry, ModelConfig, Skill, TaskOptions, TaskResult } from '../../agent/types';
export type { Flow, ReplayResult } from '../../flows';
export type { Rules } from '../../policy/types';
export type { ToolResult, ToolSpec } from '../../tools/tool';
export type { Activity } from './activity';
export { type PagehandOptions, type PanelOptions, tool } from './options';
export { Pagehand } from './pagehand';
