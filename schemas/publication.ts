import { z } from "zod";
import { Count } from "./primitives.ts";

const destination = {
  tag: z.string(),
  branch: z.string(),
  remote: z.string().nullable().describe("Null if the repository has none."),
};

/** What publishing would commit. Paths are relative to the workspace. */
export const PublicationPreview = z.object({
  files: z
    .array(z.object({ path: z.string(), bytes: Count }))
    .describe("The files that the branch does not yet have as they are."),
  bytes: Count,
  removed: z.array(z.string()),
  external: z.object({ files: Count, bytes: Count }).describe("Evidence that stays out of git."),
  ...destination,
});
export type PublicationPreview = z.infer<typeof PublicationPreview>;

export const Publication = z.object({
  commit: z.string().describe("The commit that the tag names."),
  ...destination,
  pushed: z.boolean().describe("Whether the remote has the branch and the tag."),
});
export type Publication = z.infer<typeof Publication>;
