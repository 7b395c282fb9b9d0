import { z } from "zod";
import { Count } from "../primitives.ts";

/** A GET takes its input as the query string, and a POST as a JSON body. */
export interface Route {
  summary: string;
  input: z.ZodObject;
  output: z.ZodType;
}

export type RouteTable = Record<`${"GET" | "POST"} /api/${string}`, Route>;

export const Paging = z.object({
  offset: z.coerce.number<number>().int().min(0).default(0),
  limit: z.coerce.number<number>().int().min(1).max(200).default(50),
});
export type Paging = z.infer<typeof Paging>;

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ total: typeof Count; items: z.ZodArray<Item> }> {
  return z.object({ total: Count.describe("On all pages."), items: z.array(item) });
}
