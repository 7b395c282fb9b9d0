import { GroundsealError } from "../errors.ts";

export function requireKnownFormat(what: string, version: number, newest: number): void {
  if (version <= newest) return;
  throw new GroundsealError(
    "invalid-input",
    `${what} has format ${version}, and this groundseal reads up to ${newest}.`,
    "Upgrade groundseal.",
  );
}
