import { act } from './act';
import { evaluate } from './evaluate';
import { extract } from './extract';
import { navigate } from './navigate';
import { pageTool } from './page-tool';
import { recognizeImage } from './recognize-image';
import { searchPage } from './search-page';
import { tabs } from './tabs';
import { takeScreenshot } from './take-screenshot';
import { takeSnapshot } from './take-snapshot';
import type { Tool } from './tool';

/** Every tool but those of ./dev, in the order in which a model is told of them. */
export const TOOLS = [
  takeSnapshot,
  searchPage,
  navigate,
  act,
  tabs,
  extract,
  recognizeImage,
  takeScreenshot,
  evaluate,
  pageTool,
] as const satisfies readonly Tool[];
