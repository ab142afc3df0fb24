import type { VisionOptions } from '../../vision/types';

export interface VisionFlags {
  visionModel?: string;
  visionBaseUrl?: string;
}

/** Recognition as the flags, the environment and the config file set it. They are read when the first image is. */
export function visionOptions(flags: VisionFlags = {}): VisionOptions {
  return {
    async model() {
      const { visionModel } = await import('./model');
      const config = visionModel({ model: flags.visionModel, baseUrl: flags.visionBaseUrl });
      return config && (await import('../../agent/models/resolve')).resolveModel(config);
    },
  };
}
