import { z } from "zod";

export const StoreCheck = z.object({
  checked: z.object({
    runs: z.int(),
    grades: z.int(),
    replies: z.int(),
    blobs: z.int(),
    logs: z.int(),
    chunks: z.int(),
  }),
  damaged: z.array(z.object({ what: z.string(), problem: z.string() })),
});
export type StoreCheck = z.infer<typeof StoreCheck>;

const Tally = z.object({
  added: z.int(),
  present: z.int().describe("Those that the shared store had already."),
});
export type Tally = z.infer<typeof Tally>;

export const StoreMoved = z.object({
  to: z.string().describe("The shared store's URL, without its password."),
  runs: Tally,
  grades: Tally,
  replies: Tally,
  blobs: Tally,
  logs: Tally,
  spentUsd: z.number().describe("By the local store. It counts once, however often it is moved."),
  notes: z.array(z.string()).describe("Where the two stores disagreed, and what stands."),
});
export type StoreMoved = z.infer<typeof StoreMoved>;
