// Decides from DuckDB's own syntax tree whether a query stays within the task's evidence.
import type { DuckDBConnection, DuckDBPreparedStatement } from "@duckdb/node-api";

const ONLY_SELECT =
  "Only one SELECT at a time is allowed: the evidence is read-only. A PIVOT needs its IN list.";

const READING_NODES = ["SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"];
const TABLE_FUNCTIONS = ["unnest", "range", "generate_series", "json_each", "json_tree"];

/** These read the real clock, the catalog, statistics or settings, or leave state behind. */
const REFUSED_FUNCTIONS =
  /^(uuidv7|stats|vector_type|json_serialize_plan|current_(setting|query_id|transaction_id|connection_id)|txid_current|getvariable|write_log|setseed|(next|curr|set)val|format_type|get_block_size|pg_get_\w+)$/;

const CHANCE_FUNCTIONS = /^(random|uuid|uuidv4|gen_random_uuid)$/i;

/** Outside its WITH, such a name would find a catalog view or a file. */
const RESERVED_NAMES = /^(duckdb|pg|pragma|sqlite)_|[./\\:]/;

interface Node {
  type?: unknown;
  function_name?: string;
  function?: Node;
  arguments?: unknown[];
  qualified_name?: { path?: string[] };
  cte_map?: { map?: { key: string }[] };
  query?: unknown;
  sample?: unknown;
}

interface Parsed {
  error_type?: string;
  error_message?: string;
  position?: string;
  statements?: unknown[];
}

/** The names that a session gives a meaning to. */
export interface Scope {
  /** Those that a query may read. */
  relations: readonly string[];
  /** The views and macros that use chance, in lower case. */
  usingChance: ReadonlySet<string>;
}

/** Why the query may not run, if it may not. */
export async function inspectQuery(
  connection: DuckDBConnection,
  text: string,
  { relations, usingChance }: Scope,
): Promise<{ refusal?: string; usesChance?: boolean }> {
  if (text.includes("\0")) return { refusal: "The query holds a NUL character." };
  const parsed = await parse(connection, text);
  const nodes = nodesOf(parsed.statements ?? []);
  const usesChance = nodes.some((node) => isChance(node, usingChance));
  return { refusal: findRefusal(parsed, nodes, relations), usesChance };
}

const parsers = new WeakMap<DuckDBConnection, DuckDBPreparedStatement>();

/** Preparing this statement takes longer than running it. */
async function parse(connection: DuckDBConnection, text: string): Promise<Parsed> {
  const parser =
    parsers.get(connection) ??
    (await connection.prepare(
      "SELECT json_serialize_sql(CAST($1 AS VARCHAR), skip_null := true, skip_empty := true)",
    ));
  parsers.set(connection, parser);
  parser.bindVarchar(1, text);
  return JSON.parse(String((await parser.runAndReadAll()).value(0, 0))) as Parsed;
}

function isChance(node: Node, usingChance: Scope["usingChance"]): boolean {
  const { function_name: called = "", type, qualified_name: table, sample } = node;
  const name = type === "BASE_TABLE" ? (table?.path?.at(-1) ?? "") : called;
  return (
    sample !== undefined || CHANCE_FUNCTIONS.test(called) || usingChance.has(name.toLowerCase())
  );
}

function findRefusal(
  parsed: Parsed,
  nodes: readonly Node[],
  relations: readonly string[],
): string | undefined {
  if (parsed.error_type === "parser") {
    const place =
      parsed.position === undefined ? "" : ` (character ${Number(parsed.position) + 1})`;
    return `Parser Error: ${parsed.error_message ?? ""}${place}`;
  }
  if (parsed.error_type === undefined && !parsed.statements?.length) return "The query is empty.";
  if (parsed.statements?.length !== 1) return ONLY_SELECT;

  const own = nodes.flatMap((node) => node.cte_map?.map ?? []).map(({ key }) => key.toLowerCase());
  const reserved = own.find((name) => RESERVED_NAMES.test(name));
  if (reserved !== undefined) return `The name ${reserved} is reserved. Choose another.`;
  const readable = new Set([...own, ...relations.map((name) => name.toLowerCase())]);
  for (const node of nodes) {
    const refusal = refusalOf(node, readable, relations);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

/** Every object in the tree. No recursion, since a query chooses how deep its tree is. */
function nodesOf(tree: object): Node[] {
  const nodes = [tree];
  for (const node of nodes) {
    for (const member of Object.values(node) as unknown[]) {
      if (typeof member === "object" && member !== null) nodes.push(member);
    }
  }
  return nodes;
}

function refusalOf(
  node: Node,
  readable: ReadonlySet<string>,
  relations: readonly string[],
): string | undefined {
  const type = typeof node.type === "string" ? node.type : "";
  const path = (node.qualified_name?.path ?? []).map((part) => part.toLowerCase());
  const name = path.join(".");
  if (type.endsWith("_NODE") && !READING_NODES.includes(type)) return ONLY_SELECT;
  if (type === "BASE_TABLE" && !readable.has(name.replace(/^main\./, ""))) {
    return `There is no table ${name}. The tables are: ${relations.join(", ")}.`;
  }
  if (type === "SHOW_REF" && node.query === undefined && name !== '"tables"') {
    return "Of SHOW, only SHOW TABLES is allowed. DESCRIBE gives a table's columns.";
  }
  if (type === "TABLE_FUNCTION") {
    const called = node.function?.function_name?.toLowerCase() ?? "";
    if (TABLE_FUNCTIONS.includes(called)) return undefined;
    return `The table function ${called} is not allowed. These are: ${TABLE_FUNCTIONS.join(", ")}.`;
  }
  const called = node.function_name?.toLowerCase() ?? "";
  if (REFUSED_FUNCTIONS.test(called)) return `The function ${called} is not allowed.`;
  if (called === "age" && path.length > 1) return "Write age(…) with nothing before it.";
  return undefined;
}
