import { z } from "zod";
import { Hash } from "./primitives.ts";
import { Variant } from "./run.ts";

/** From the workspace's root. It may climb at its start, as a variant's `files` may. */
const KitPath = z.string().refine((path) => {
  const names = path.replace(/^(\.\.\/)+/, "").split("/");
  return names.every((name) => !["", ".", ".."].includes(name));
}, "must be a relative path in its shortest form");

/** The files of a work tree, beside the dataset's own, that one piece of work needs. */
export const Kit = z.object({
  version: z.literal(1),
  files: z.array(z.object({ path: KitPath, hash: Hash, isExecutable: z.boolean() })),
  variants: z.array(Variant).optional().describe("Those whose runs count in that work tree."),
});
export type Kit = z.infer<typeof Kit>;
