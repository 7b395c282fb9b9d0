import type { Fingerprint, RelationFingerprint } from "../../../schemas/fingerprint.ts";
import { plural, unique } from "../../base/values.ts";

export interface Difference {
  code: "drifted" | "aged-out";
  /** Starts with the table or the definition that it is about. */
  message: string;
}

/** How the evidence differs from what was recorded. The order of tables and columns is no difference. */
export function compareFingerprints(recorded: Fingerprint, found: Fingerprint): Difference[] {
  const byName = ({ relations }: Fingerprint): Map<string, RelationFingerprint> =>
    new Map(relations.map((relation) => [relation.name, relation]));
  const definitionsOf = ({ definitions }: Fingerprint): Map<string, string> =>
    new Map(Object.entries(definitions));
  return [
    ...compareNamed("table", byName(recorded), byName(found), compareRelations),
    ...compareNamed("definition", definitionsOf(recorded), definitionsOf(found), (was, is) =>
      was === is ? [] : [drifted("was edited")],
    ),
  ];
}

function drifted(message: string): Difference {
  return { code: "drifted", message };
}

function compareNamed<Item>(
  kind: string,
  recorded: ReadonlyMap<string, Item>,
  found: ReadonlyMap<string, Item>,
  compare: (was: Item, is: Item) => Difference[],
): Difference[] {
  return unique([...recorded.keys(), ...found.keys()]).flatMap((name) => {
    const [was, is] = [recorded.get(name), found.get(name)];
    const differences =
      was === undefined || is === undefined
        ? [drifted(was === undefined ? "is new" : "is gone")]
        : compare(was, is);
    return differences.map(({ code, message }) => ({
      code,
      message: `${kind} ${name} ${message}`,
    }));
  });
}

function compareRelations(was: RelationFingerprint, is: RelationFingerprint): Difference[] {
  // Where a service infers columns from the rows, they go when the rows do.
  if (hasAgedOut(was, is)) return [{ code: "aged-out", message: describeLoss(was, is) }];
  const typesOf = ({ columns }: RelationFingerprint): Map<string, string> =>
    new Map(columns.map(({ name, type }) => [name, type]));
  const columns = compareNamed("column", typesOf(was), typesOf(is), (before, after) =>
    before === after ? [] : [drifted(`is ${after}, not ${before}`)],
  ).map(({ message }) => drifted(`has another schema: ${message}`));
  if (is.rows !== was.rows)
    return [...columns, drifted(`has ${plural(is.rows, "row")}, not ${was.rows}`)];
  // Other columns change the digest too, which would say nothing new.
  if (columns.length > 0) return columns;
  const isSame =
    is.digest === was.digest && is.earliest === was.earliest && is.latest === was.latest;
  return isSame ? [] : [drifted(`has as many rows as before, ${is.rows}, but other content`)];
}

/** Retention takes the oldest rows first, and leaves the newest for last. */
function hasAgedOut(was: RelationFingerprint, is: RelationFingerprint): boolean {
  if (was.earliest === undefined || is.rows >= was.rows) return false;
  if (is.rows === 0) return true;
  return is.latest === was.latest && Date.parse(is.earliest ?? "") > Date.parse(was.earliest);
}

function describeLoss(was: RelationFingerprint, is: RelationFingerprint): string {
  const began = was.earliest ?? "";
  return is.rows === 0
    ? `has lost all of its ${plural(was.rows, "row")}, which began at ${began}`
    : `has lost the oldest ${was.rows - is.rows} of its ${was.rows} rows: it starts at ${is.earliest ?? ""}, not ${began}`;
}
