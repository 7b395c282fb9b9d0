import { GroundsealError } from "../errors.ts";

export const STORE_VARIABLE = "GROUNDSEAL_STORE_URL";

/** The shared store holds every snapshot's truth, so what opens it is handed to nobody. */
export function refuseStoreSecret(name: string, asker: string): void {
  if (![STORE_VARIABLE, "PGPASSWORD"].includes(name.toUpperCase())) return;
  throw new GroundsealError(
    "not-allowed",
    `${asker} asks for ${name}, which can open the shared store.`,
    "Give it a variable of another name, with a credential of its own.",
  );
}
