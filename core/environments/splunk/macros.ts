import { z } from "zod";
import { compareBytewise } from "../../base/system.ts";
import type { Service } from "./service.ts";

const PAGE_ENTRIES = 500;

const Listing = z.object({
  paging: z.object({ total: z.number() }),
  entry: z.array(
    z.object({
      name: z.string(),
      content: z.object({
        definition: z.string().nullish(),
        args: z.string().nullish(),
        iseval: z.unknown().optional(),
        disabled: z.unknown().optional(),
      }),
    }),
  ),
});

export interface Macro {
  /** With its number of arguments, as Splunk names it: `logons(1)`. */
  name: string;
  /** As it is called: `logons(user)`, in backticks. */
  signature: string;
  definition: string;
  isEval: boolean;
}

const isSet = (flag: unknown): boolean => flag === true || flag === "1" || flag === "true";

/** Those that apply in the app. */
export async function listMacros(service: Service): Promise<Macro[]> {
  const entries: z.infer<typeof Listing>["entry"] = [];
  for (let total = 1; entries.length < total;) {
    const { json } = await service.ask({
      method: "GET",
      path: ["configs", "conf-macros"],
      parameters: { offset: String(entries.length), count: String(PAGE_ENTRIES) },
    });
    const page = Listing.safeParse(json).data;
    if (!page || (page.entry.length === 0 && entries.length < page.paging.total)) {
      throw service.fault("did not list its macros.", "Check that `url` is the management port.");
    }
    entries.push(...page.entry);
    total = page.paging.total;
  }
  return entries
    .filter(({ content }) => !isSet(content.disabled))
    .map(({ name, content: { definition, args, iseval } }) => ({
      name,
      signature: `\`${name.replace(/\(\d+\)$/, () => `(${args ?? ""})`)}\``,
      definition: definition ?? "",
      isEval: isSet(iseval),
    }))
    .sort((left, right) => compareBytewise(left.name, right.name));
}
