import { packageFile } from "../../base/system.ts";

/** The model-labelled examples that ship with groundseal. */
export function starterFile(): string {
  return packageFile("judges", "examples", "starter.yaml");
}
