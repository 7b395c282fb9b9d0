import { z } from "zod";
import { Layer } from "./criteria/common.ts";
import { Grade } from "./grade.ts";

/** A grade where it stands apart from its case. */
export const CriterionGrade = z.object({
  criterion: z.string().describe("The criterion's id."),
  layer: Layer,
  ...Grade.shape,
});
export type CriterionGrade = z.infer<typeof CriterionGrade>;
