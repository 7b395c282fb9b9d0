import { z } from "zod";
import { Flip } from "./grading.ts";
import { Publication } from "./publication.ts";
import { Standing } from "./standing.ts";

/** What a command that moves the pipeline returns: where it stands now, and what changed on the way. */
export const Outcome = Standing.extend({
  flips: z.array(Flip),
  publication: Publication.optional(),
});
export type Outcome = z.infer<typeof Outcome>;
