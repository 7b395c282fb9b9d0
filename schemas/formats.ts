import { z } from "zod";
import { Brief } from "./brief.ts";
import { Case } from "./case.ts";
import { EnvironmentFile } from "./environment.ts";
import { JudgeFile } from "./judge.ts";
import { Plan } from "./plan.ts";
import { Settings } from "./settings.ts";
import { VariantFile } from "./variant.ts";

/** The files that people write. Each gets a JSON Schema, so that editors complete it. */
export const FORMATS: Record<string, z.ZodType> = {
  settings: Settings,
  plan: Plan,
  environment: EnvironmentFile,
  variant: VariantFile,
  judge: JudgeFile,
  brief: Brief,
  cases: z.union([Case, z.array(Case)]),
};
