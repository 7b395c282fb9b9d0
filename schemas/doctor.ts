import { z } from "zod";
import { StoreCheck } from "./store.ts";

export const Diagnosis = z.object({
  name: z.string(),
  state: z.enum(["ok", "note", "problem"]),
  detail: z.string(),
  hint: z.string().optional(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export const DoctorReport = z.object({
  ok: z.boolean(),
  checks: z.array(Diagnosis),
  store: StoreCheck.optional().describe("With `--store`."),
});
export type DoctorReport = z.infer<typeof DoctorReport>;
