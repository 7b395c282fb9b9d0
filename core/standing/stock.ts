import type { Stock } from "../../schemas/pipeline.ts";
import { sha256 } from "../system/hash.ts";
import type { Facts } from "./facts.ts";
import { deriveStanding } from "./standing.ts";

export function stockOf(facts: Facts): Stock {
  const { stage, plan, environments } = deriveStanding(facts);
  const unaudited = environments
    .filter(({ needsAudit }) => needsAudit)
    .map(({ name, hash }) => ({ environment: name, key: sha256(`${plan.hash} ${hash} ${name}`) }));
  return { stage, unaudited };
}
