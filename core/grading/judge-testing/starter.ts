import { packageFile } from "../../base/system/package-files.ts";

/** The model-labelled examples that ship with groundseal. */
export function starterFile(): string {
  return packageFile("judges", "examples", "starter.yaml");
}
