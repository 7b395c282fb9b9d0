import { z } from "zod";
import { Finding } from "./audit.ts";
import { Name } from "./primitives.ts";

export const DisputeState = z.enum(["open", "resolved", "waived", "below-threshold"]);
export type DisputeState = z.infer<typeof DisputeState>;

/** A finding, and where it stands given what people have signed. */
export const Dispute = Finding.extend({ environment: Name, state: DisputeState });
export type Dispute = z.infer<typeof Dispute>;
