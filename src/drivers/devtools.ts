// What a developer asks of a whole browser. Only a driver with the browser's own debugger has it.
import type { Log, RequestEntry } from './log';

export const SPEEDS = ['slow-3g', 'slow-4g', 'fast-4g', 'full'] as const;

/** What is left out is as the browser has it. */
export interface Emulation {
  device?: Device | undefined;
  viewport?: { width: number; height: number } | undefined;
  colorScheme?: 'light' | 'dark' | undefined;
  reducedMotion?: boolean | undefined;
  locale?: string | undefined;
  timezone?: string | undefined;
  location?: { latitude: number; longitude: number } | undefined;
  network?: Exclude<(typeof SPEEDS)[number], 'full'> | 'offline' | undefined;
}

export interface Device {
  name: string;
  userAgent: string;
  width: number;
  height: number;
  pixelRatio: number;
  mobile: boolean;
  touch: boolean;
}

/** With no `status`, `body` or `fail`, the request only goes out late. */
export interface Mock {
  url: string;
  method?: string | undefined;
  status?: number | undefined;
  body?: string | undefined;
  delay?: number | undefined;
  fail?: boolean | undefined;
  /** Whether its body may stand for a document or a script. */
  mayBeCode: boolean;
}

/** Playwright's `storageState`. */
export interface StorageState {
  cookies: {
    name: string;
    value: string;
    domain: string;
    path: string;
    /** In epoch seconds, or -1 for one that ends with the browser. */
    expires: number;
    httpOnly: boolean;
    secure: boolean;
    sameSite: 'Strict' | 'Lax' | 'None';
  }[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

/** An event of Chrome's trace format. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  ph: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  args?: { frame?: string; name?: string; data?: Record<string, unknown> };
}

export interface Trace {
  events: TraceEvent[];
  /** The id of the traced tab's top frame. */
  frame: string;
  /** The buffer filled up before the end. */
  cut: boolean;
}

/** Emulation and mocks hold for every tab, frame and worker, also those that come later. */
export interface DevTools {
  readonly emulation: Emulation;
  emulate(emulation: Emulation): Promise<void>;
  findDevice(name: string): Promise<Device>;
  /** The last that fits a request answers it. */
  readonly mocks: readonly Mock[];
  setMocks(mocks: Mock[]): Promise<void>;
  /** Of the current tab. */
  printToPdf(): Promise<Uint8Array>;
  startTrace(): Promise<void>;
  stopTrace(): Promise<Trace>;
  /** The cookies, and the local storage of the sites that have been open. */
  readStorage(): Promise<StorageState>;
  /** Gives the names of the cookies that the browser would not take. */
  writeStorage(state: StorageState): Promise<string[]>;
}

/** Hears of each request as it is made. Its entry fills in later, and the function that it gives is called at the end. */
export type RequestListener = (entry: RequestEntry, log: Log) => (() => void) | undefined;
