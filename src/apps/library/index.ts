export { replaceOldSnapshots } from '../../agent/history/replace';
export type {
  AgentEvent,
  Conversation,
  CustomTool,
  Ending,
  HistoryEntry,
  ModelConfig,
  Skill,
  TaskOptions,
  TaskResult,
  Usage,
} from '../../agent/types';
export type { ReplayResult } from '../../flows';
export { loadSkills } from '../../node/settings/skills';
export type { Rules, Secret } from '../../policy/types';
export type { Evidence, Failure, Outcome, PageText, PendingWork } from '../../session/reply';
export { parseElements, type SnapshotElement } from '../../snapshot/format';
export type { ToolResult, ToolSpec, Tools } from '../../tools/tool';
export type { ToolInput, ToolName, ToolOutput } from '../../tools/types';
export { type ErrorCode, PagehandError } from '../../utils/errors';
export type { Recognition, VisionModel, VisionOptions } from '../../vision/types';
export { Pagehand, type PagehandOptions, type SnapshotOptions, type SnapshotResult } from './pagehand';
export { recognizeImage } from './recognize';
