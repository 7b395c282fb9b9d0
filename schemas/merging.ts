import { z } from "zod";

export const FileMerge = z.object({
  path: z.string(),
  merged: z.boolean().describe("False if the file is left with conflict markers."),
  conflicts: z.array(z.string()).describe("The cases that both sides changed."),
});
export type FileMerge = z.infer<typeof FileMerge>;
