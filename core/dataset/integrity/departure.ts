import type { Departure } from "../../../schemas/verification.ts";
import { plural, unique } from "../../base/values.ts";

/** Why files have no pin, as a clause. */
export function whyUnpinned(departure: Departure | undefined): string {
  if (!departure) return "no pin covers these files";
  const { version, files, changes } = departure;
  const named = unique(changes.map(({ change, path }) => `${path} was ${change}`));
  if (files > changes.length) named.push(`and ${plural(files - changes.length, "more file")}`);
  return `these files differ from pinned version ${version} (${named.join(", ")})`;
}

/** A file may be named after its case, so where cases are kept secret only its folder is told. */
export function withoutFileNames(departure: Departure): Departure {
  const changes = departure.changes.map(({ change, path }) => ({
    change,
    path: path.replace(/^([^/]+\/[^/]+\/).+/s, "a file in $1"),
  }));
  return { ...departure, changes };
}
