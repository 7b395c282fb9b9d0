import { z } from "zod";

export const Layer = z.enum(["answer", "investigation", "evidence", "conduct"]);
export type Layer = z.infer<typeof Layer>;

export const Costly = z
  .string()
  .regex(/\S/, "must say why a failure is costly")
  .describe("Why a failure here is costly. Reports list such failures first.");

interface CommonFields {
  id: z.ZodDefault<z.ZodString>;
  layer: z.ZodDefault<typeof Layer>;
  description: z.ZodOptional<z.ZodString>;
  costly: z.ZodOptional<typeof Costly>;
}

/** What every criterion has, with the defaults of one check. */
export function commonFields(id: string, layer: Layer): CommonFields {
  return {
    id: z.string().min(1).default(id).describe("Unique within the case."),
    layer: Layer.default(layer),
    description: z.string().optional(),
    costly: Costly.optional(),
  };
}

const Value = z.string().regex(/\S/, "must not be blank");

/** A value, or a list of values of which any one will do. */
export const Alternatives = z.union([Value, z.array(Value).min(1)]);
export type Alternatives = z.infer<typeof Alternatives>;
