import type { Run, RunContent, Slot, Variant } from "../../schemas/run.ts";
import { contentKey, sha256 } from "../system/hash.ts";

/** Nothing is known of an imported variant but its name, so that is its identity. */
export function importedVariant(name: string, family: string): Variant {
  return { hash: contentKey("variant", { imported: name }), name, family, kind: "imported" };
}

export function makeRun(slot: Slot, { output, ...content }: RunContent): Run {
  const named = { ...slot, ...content, outputHash: sha256(output) };
  return { id: contentKey("run", named), ...named, output };
}
