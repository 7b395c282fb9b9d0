import type { ModelSettings } from "../../../schemas/model.ts";

/** A model of groundseal.yaml. Its key is read from the environment at each call, and never kept. */
export interface Model extends ModelSettings {
  /** Its name in groundseal.yaml. No hash depends on it. */
  alias: string;
}
