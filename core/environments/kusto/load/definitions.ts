// An environment's views, macros and watchlists, as stored functions.
import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import { KustoType } from "../../../../schemas/kusto-load.ts";
import { unusable } from "../../engine/unusable.ts";
import { quoteName, quoteText } from "../../kql/quote.ts";
import { columnName } from "./columns.ts";
import { namesIn, type FunctionContents } from "./functions.ts";
import type { PackedTable } from "./pack-table.ts";

export type KustoDefinition = Extract<EnvironmentFile, { engine: "kusto" }>;

export function writtenFunctions(
  { views, macros }: KustoDefinition,
  path: string,
): FunctionContents[] {
  return [
    ...Object.entries(views).map(([name, body]) => ({ name, parameters: [], body, path })),
    ...Object.entries(macros).map(([signature, body]) => ({
      ...parseSignature(signature, path),
      body,
      path,
    })),
  ];
}

function parseSignature(
  signature: string,
  path: string,
): Pick<FunctionContents, "name" | "parameters"> {
  const [name = "", ...declared] = signature.replaceAll(" ", "").split(/[(,)]/).filter(Boolean);
  const parameters = declared.map((declaration) => {
    const [parameter = "", stated] = declaration.split(":");
    const { data: type } = KustoType.safeParse(stated);
    if (type) return { name: parameter, type };
    const message = `${signature}: give ${parameter} a type, as in \`${parameter}: string\`. The types are ${KustoType.options.join(", ")}`;
    throw unusable({ path, message });
  });
  return { name, parameters };
}

/** A query's `let` does not reach into a stored function, so that hides later rows itself. */
export function onTheClock(
  stored: FunctionContents,
  { tables }: KustoDefinition,
): FunctionContents {
  const named = namesIn(stored);
  const shadows = Object.entries(tables).flatMap(([name, { time }]) => {
    if (!time || !named.has(name)) return [];
    const [table, column] = [quoteName(name), quoteName(time)];
    return `let ${table} = ${table} | where isnull(${column}) or ${column} <= now();\n`;
  });
  return { ...stored, body: shadows.join("") + stored.body };
}

/** A union, and not `table(alias)`, which would read any table past the clock. None without lists. */
export function watchlistFunctions(
  tables: PackedTable[],
  { lookups }: KustoDefinition,
  path: string,
): FunctionContents[] {
  const watchlists = tables.filter(({ name }) => Object.hasOwn(lookups, name));
  if (watchlists.length === 0) return [];
  const all = watchlists.flatMap(({ columns }) => columns);
  const legs = watchlists.map(({ name, columns }) => {
    const names = columns.map((column) => column.name);
    const usual = names.includes("SearchKey") ? "SearchKey" : names[0];
    const key = columnName(lookups[name]?.searchKey ?? usual ?? "");
    if (!names.includes(key)) {
      throw unusable({
        path,
        message: `${name}: \`searchKey\` names ${key}, a column that it lacks`,
      });
    }
    // A union would split a column whose type differs between lists into two.
    const unified = columns
      .filter((own) => all.some((other) => other.name === own.name && other.type !== own.type))
      .map((own) => `${quoteName(own.name)} = tostring(${quoteName(own.name)})`);
    const added = [...unified, `SearchKey = tostring(${quoteName(key)})`].join(" | extend ");
    return `(${quoteName(name)} | where _alias == ${quoteText(name)} | extend ${added})`;
  });
  return [
    {
      name: "_GetWatchlist",
      parameters: [{ name: "_alias", type: "string" }],
      body: `union ${legs.join(",\n")}`,
      description: `The items of a watchlist: ${watchlists.map(({ name }) => name).join(", ")}.`,
      path,
    },
  ];
}
