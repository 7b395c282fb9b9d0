import { z } from "zod";
import { Count, FormatVersion, Hash, Instant } from "./primitives.ts";

/** Both ends are included, and a missing end is open. */
export const CertifiedWindow = z.object({ from: Instant.optional(), to: Instant.optional() });
export type CertifiedWindow = z.infer<typeof CertifiedWindow>;

export const RelationFingerprint = z.object({
  name: z.string().describe("A table or an index."),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: Count,
  earliest: z.string().optional(),
  latest: z.string().optional(),
  digest: z.string().describe("Of the rows' content, in any order. The service computes it."),
});
export type RelationFingerprint = z.infer<typeof RelationFingerprint>;

/** What a service said of its evidence. It is weaker than a hash of files: the service is trusted. */
export const Fingerprint = z.object({
  version: FormatVersion,
  window: CertifiedWindow,
  relations: z.array(RelationFingerprint),
  definitions: z
    .record(z.string(), z.string())
    .default({})
    .describe("A hash of each stored function or macro, by its name."),
  omitted: z.array(z.string()).optional().describe("What the service would not describe."),
});
export type Fingerprint = z.infer<typeof Fingerprint>;

/** fingerprint.json. It lies among an environment's files, so the environment's hash covers it. */
export const FingerprintFile = Fingerprint.extend({
  revision: Hash.optional().describe(
    "Set once the evidence has changed. Tasks' hashes include it, so earlier runs are stale.",
  ),
});
export type FingerprintFile = z.infer<typeof FingerprintFile>;

export const FingerprintSummary = z.object({
  environment: z.string(),
  window: CertifiedWindow,
  tables: Count,
  rows: Count,
  definitions: Count,
  omitted: Fingerprint.shape.omitted,
  caveat: z.string(),
});
export type FingerprintSummary = z.infer<typeof FingerprintSummary>;
