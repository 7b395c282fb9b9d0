import { GroundsealError } from "../../errors.ts";

export function damaged(what: string): GroundsealError {
  return new GroundsealError(
    "store-damaged",
    `The store is damaged: ${what}.`,
    "Restore .groundseal/store.db from a backup, or move it away and import the logs and runs again.",
  );
}
