// What a load makes is marked by its folder, which the next load reads. Nothing else is its to change.
import { GroundsealError } from "../../../base/errors.ts";
import { plural } from "../../../base/system/text.ts";
import { quoteName } from "../../kql/quote.ts";
import type { PackedTable } from "./pack-table.ts";
import type { Session } from "./session.ts";

export const STAGING_PREFIX = "groundseal_staging_";

export interface Entity {
  name: string;
  kind: "table" | "function";
  folder: string;
  isOurs: boolean;
  /** Of a table of ours: how many rows it has beyond those that were loaded. Negative if fewer. */
  addedRows: number;
}

export function functionFolder(owner: string): string {
  return `groundseal/${owner}`;
}

export function tableFolder(owner: string, { rows, digest }: PackedTable): string {
  return `${functionFolder(owner)}/${rows}-${digest.slice(0, 16)}`;
}

export async function listEntities(session: Session, owner: string): Promise<Entity[]> {
  const text = (cell: unknown): string => (typeof cell === "string" ? cell : "");
  const entities: Entity[] = [];
  for (const { TableName, Folder } of await session.command(".show tables", "list its tables")) {
    const [name, folder] = [text(TableName), text(Folder)];
    const [, parent, loaded] = /^(.*)\/(\d+)-[\da-f]{16}$/.exec(folder) ?? [];
    const isOurs = parent === functionFolder(owner);
    const isCounted = isOurs && !name.startsWith(STAGING_PREFIX);
    const addedRows = isCounted ? (await countRows(session, name)) - Number(loaded) : 0;
    entities.push({ name, kind: "table", folder, isOurs, addedRows });
  }
  for (const { Name, Folder } of await session.command(".show functions", "list its functions")) {
    const isOurs = Folder === functionFolder(owner);
    entities.push({
      name: text(Name),
      kind: "function",
      folder: text(Folder),
      isOurs,
      addedRows: 0,
    });
  }
  return entities;
}

async function countRows(session: Session, table: string): Promise<number> {
  const [row] = await session.query(`${quoteName(table)} | count`, `count the rows of ${table}`);
  return Number(row?.Count);
}

/** Refuses if any of what would be replaced or dropped holds something that no load put there. */
export function requireOurs(database: string, affected: Entity[]): void {
  const lines = affected.flatMap(({ name, kind, folder, isOurs, addedRows }) => {
    if (addedRows > 0)
      return `  table ${name} has ${plural(addedRows, "row")} more than were loaded`;
    if (isOurs) return [];
    const other = /^groundseal\/([^/]+\/[^/]+)/.exec(folder)?.[1];
    return `  ${kind} ${name} ${other ? `was loaded for ${other}` : "was not loaded by groundseal"}`;
  });
  if (lines.length === 0) return;
  throw new GroundsealError(
    "not-allowed",
    [`Refused: loading would destroy data in the database ${database}.`, ...lines].join("\n"),
    "Name another `database` in environment.yaml, or add --replace to overwrite these.",
  );
}
