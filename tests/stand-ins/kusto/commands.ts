// Management commands. To add one, add a row to COMMANDS.
import { randomUUID } from "node:crypto";
import { badRequest, notFound } from "./errors.ts";
import { OPERATORS } from "./operators.ts";
import { block, parameters, schema, statements } from "./parser.ts";
import type { Database, Scope, StoredFunction } from "./scope.ts";
import type { Tokens } from "./tokens.ts";
import {
  clrName,
  type Column,
  convert,
  fromText,
  type Row,
  type Table,
  tableOf,
} from "./values.ts";

export interface Cluster {
  /** Those that the caller may read. */
  readable(): Database[];
  create(name: string): void;
}
type Command = (t: Tokens, scope: Scope, cluster: Cluster) => Table;

function properties(t: Tokens): Record<string, string> {
  const property = () => [t.label()?.toLowerCase(), t.string() ?? t.match(/\w+/y)];
  return t.eat("with") ? Object.fromEntries(t.enclosed(property)) : {};
}

function entityName(name: string) {
  if (!/^[\p{L}\p{N}_ .-]{1,1024}$/u.test(name))
    throw badRequest(`The name '${name}' does not comply with naming rules.`);
  return name;
}

function tableNamed({ tables }: Database, name: string) {
  if (!tables.has(name)) throw notFound("Table", name);
  return tables.get(name)!;
}

const showTables = ({ name: database, tables }: Database) =>
  tableOf(
    "TableName:string, DatabaseName:string, Folder:string, DocString:string",
    [...tables].map(([name, { folder = "", docstring = "" }]) => [
      name,
      database,
      folder,
      docstring,
    ]),
  );

const showFunctions = (functions: Iterable<[string, StoredFunction]>) =>
  tableOf(
    "Name:string, Parameters:string, Body:string, Folder:string, DocString:string",
    [...functions].map(([name, each]) => [
      name,
      each.parametersText,
      each.bodyText,
      each.folder ?? "",
      each.docstring ?? "",
    ]),
  );

function schemaJson({ name, tables, functions }: Database) {
  const column = ({ name, type }: Column) => ({ Name: name, Type: clrName(type), CslType: type });
  const byName = <T>(
    entities: Map<string, T & { folder?: string; docstring?: string }>,
    details: (entity: T) => object,
  ) =>
    Object.fromEntries(
      [...entities].map(([Name, each]) => [
        Name,
        { Name, Folder: each.folder, DocString: each.docstring, ...details(each) },
      ]),
    );
  const database = {
    Name: name,
    Tables: byName(tables, ({ columns }) => ({ OrderedColumns: columns.map(column) })),
    MajorVersion: 1,
    MinorVersion: 0,
    Functions: byName(functions, ({ parameters, bodyText }) => ({
      InputParameters: parameters.map(({ name, type }) =>
        type ? column({ name, type }) : { Name: name, Columns: [] },
      ),
      Body: bodyText,
      FunctionKind: "Unknown",
      OutputColumns: [],
    })),
    ExternalTables: {},
    MaterializedViews: {},
  };
  return JSON.stringify({ Databases: { [name]: database } });
}

const showSchema: Command = (t, scope) => {
  const database = t.sees(/schema\b/y) ? scope.database : scope.request.database(t.name());
  t.expect("schema as json");
  return tableOf("DatabaseSchema:string", [[schemaJson(database)]]);
};

const createTable =
  (merges: boolean): Command =>
  (t, { database }) => {
    const [name, columns, { folder, docstring }] = [entityName(t.name()), schema(t), properties(t)];
    t.end();
    if (database.functions.has(name))
      throw badRequest(`A function named '${name}' already exists.`);
    if (
      columns.length === 0 ||
      new Set(columns.map(({ name }) => entityName(name))).size < columns.length
    )
      throw badRequest(`The columns of '${name}' are missing or repeated.`);
    const old = database.tables.get(name);
    const added = columns.filter(({ name, type }) => {
      const same = old?.columns.find((column) => column.name === name);
      if (merges && same && same.type !== type)
        throw badRequest(`The column '${name}' has another type.`);
      return !same;
    });
    if (merges || !old)
      database.tables.set(name, {
        columns: [...(old?.columns ?? []), ...added],
        rows: (old?.rows ?? []).map((row) => [
          ...row,
          ...added.map(({ type }) => fromText("", type)),
        ]),
        folder: folder ?? old?.folder,
        docstring: docstring ?? old?.docstring,
      });
    return showTables(database);
  };

const createFunction =
  (alters: boolean): Command =>
  (t, scope) => {
    const { functions, tables } = scope.database;
    const { folder, docstring, skipvalidation } = properties(t);
    const name = entityName(t.name());
    const [start, given, middle, body, end] = [t.at, parameters(t), t.at, block(t), t.at];
    t.end();
    if (tables.has(name) || (!alters && functions.has(name)))
      throw badRequest(`An entity named '${name}' already exists.`);
    const [parametersText, bodyText] = [
      t.text.slice(start, middle).trim(),
      t.text.slice(middle, end).trim(),
    ];
    const stored = { parameters: given, body, parametersText, bodyText, folder, docstring };
    if (skipvalidation !== "true" && given.every(({ type }) => type)) {
      const args = given.map(({ type }) => ({
        kind: "literal" as const,
        type: type!,
        value: convert(null, type!, type!),
      }));
      const [{ node, scope: trial }] = scope.results([
        { kind: "let", name: "$trial", value: stored },
        { kind: "result", node: { kind: "call", name: "$trial", args } },
      ]);
      if (trial.isTabular(node)) trial.table(node);
      else trial.value(node);
    }
    functions.set(name, stored);
    return showFunctions([[name, stored]]);
  };

function csvRecords(text: string) {
  const records: string[][] = [[]];
  for (const [, quoted, bare, end] of text.matchAll(
    /(?:"([^"]*(?:""[^"]*)*)"|([^,\r\n]*))(,|\r?\n|$)/gy,
  )) {
    records.at(-1)!.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === "") break;
    if (end !== ",") records.push([]);
  }
  return records.filter((record) => record.length > 1 || record[0]);
}

function appended(table: Table, rows: Row[]) {
  table.rows = table.rows.concat(rows);
  return tableOf("ExtentId:guid", [[randomUUID()]]);
}

/** Like the service, it turns a value that does not fit its column into null without a word. */
const ingestInline: Command = (t, { database }) => {
  const table = tableNamed(database, t.name());
  const { format = "csv" } = properties(t);
  t.expect("<|");
  const data = t.text.slice(t.at).trimStart();
  t.at = t.text.length;
  if (format === "csv")
    return appended(
      table,
      csvRecords(data).map((record) =>
        table.columns.map(({ type }, at) => fromText(record[at] ?? "", type)),
      ),
    );
  if (format !== "json" && format !== "multijson") throw badRequest(`Unknown format '${format}'.`);
  const records = data
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return appended(
    table,
    records.map((record) =>
      table.columns.map(({ name, type }) => convert(record[name], "dynamic", type)),
    ),
  );
};

const fromQuery =
  (mode: "set" | "append" | "set-or-append" | "set-or-replace"): Command =>
  (t, scope) => {
    const { tables } = scope.database;
    const [name, { folder, docstring }] = [entityName(t.name()), properties(t)];
    t.expect("<|");
    const result = scope.results(statements(t)).at(-1) ?? t.fail("Expected a query");
    t.end();
    const { columns, rows } = result.scope.table(result.node);
    if (mode === "set" && tables.has(name)) throw badRequest(`Table '${name}' already exists.`);
    if (mode !== "append" && !tables.has(name))
      tables.set(name, { columns, rows: [], folder, docstring });
    const table = tableNamed(scope.database, name);
    const types = (of: Column[]) => of.map(({ type }) => type).join();
    if (types(table.columns) !== types(columns))
      throw badRequest("Query schema does not match table schema.");
    if (mode === "set-or-replace") table.rows = [];
    return appended(table, rows);
  };

const drop =
  (kind: "tables" | "functions", many: boolean): Command =>
  (t, { database }) => {
    const names = many ? t.enclosed(() => t.name()) : [t.name()];
    const missing = t.eat("ifexists") ? undefined : names.find((name) => !database[kind].has(name));
    t.end();
    if (missing) throw notFound(kind === "tables" ? "Table" : "Function", missing);
    for (const name of names) database[kind].delete(name);
    return kind === "tables" ? showTables(database) : showFunctions(database.functions);
  };

function renamed(database: Database, pairs: { fresh: string; old: string }[]) {
  const tables = new Map(database.tables);
  for (const { old } of pairs) tables.delete(old);
  for (const { fresh, old } of pairs) {
    if (tables.has(fresh) || database.functions.has(fresh))
      throw badRequest(`An entity named '${fresh}' already exists.`);
    tables.set(entityName(fresh), tableNamed(database, old));
  }
  database.tables = tables;
  return showTables(database);
}

const COMMANDS: Record<string, Command> = {
  ".show version": () =>
    tableOf("BuildVersion:string, ServiceType:string", [["1.0.0.0", "Engine"]]),
  ".show databases": (_, __, cluster) =>
    tableOf(
      "DatabaseName:string",
      cluster.readable().map(({ name }) => [name]),
    ),
  ".show database": showSchema,
  ".show tables": (_, { database }) => showTables(database),
  ".show functions": (_, { database }) => showFunctions(database.functions),
  ".create database": (t, _, cluster) => {
    const name = entityName(t.name());
    if (t.eat("persist")) t.enclosed(() => t.string());
    else t.expect("volatile");
    t.eat("ifnotexists");
    cluster.create(name);
    return tableOf("DatabaseName:string", [[name]]);
  },
  ".create-merge table": createTable(true),
  ".create table": createTable(false),
  ".create-or-alter function": createFunction(true),
  ".create function": createFunction(false),
  ".ingest inline into table": ingestInline,
  ".set-or-append": fromQuery("set-or-append"),
  ".set-or-replace": fromQuery("set-or-replace"),
  ".set": fromQuery("set"),
  ".append": fromQuery("append"),
  ".clear table": (t, { database }) => {
    const table = tableNamed(database, t.name());
    t.expect("data");
    table.rows = [];
    return tableOf("Status:string", [["Success"]]);
  },
  ".drop table": drop("tables", false),
  ".drop tables": drop("tables", true),
  ".drop function": drop("functions", false),
  ".drop functions": drop("functions", true),
  ".rename table": (t, { database }) =>
    renamed(database, [{ old: t.name(), fresh: (t.expect("to"), t.name()) }]),
  ".rename tables": (t, { database }) => {
    const pairs = t.list(() => ({
      fresh: t.label() ?? t.fail("Expected a name"),
      old: t.name(),
      optional: t.eat("ifexists"),
    }));
    return renamed(
      database,
      pairs.filter(({ old, optional }) => !optional || database.tables.has(old)),
    );
  },
};

export function runCommand(t: Tokens, scope: Scope, cluster: Cluster): Table {
  const phrase = Object.keys(COMMANDS).find((phrase) => t.eat(phrase)) ?? t.fail("Unknown command");
  let table = COMMANDS[phrase](t, scope, cluster);
  while (t.eat("|")) {
    const parse = OPERATORS.get(t.match(/[a-z-]+/y) ?? "") ?? t.fail("Unknown operator");
    table = parse(t)(table, scope);
  }
  t.end();
  return table;
}
