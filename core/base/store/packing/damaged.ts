import { GroundsealError } from "../../errors.ts";

export function damaged(what: string): GroundsealError {
  return new GroundsealError(
    "store-damaged",
    `The store is damaged: ${what}.`,
    "List the damage with `groundseal doctor --store`. Restore .groundseal/store.db, or the shared database, from a backup.",
  );
}
