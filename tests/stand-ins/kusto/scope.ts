import { notFound, semanticError } from "./errors.ts";
import type { Lambda, Node, Statement } from "./parser.ts";
import { bind, constant, type Scalar } from "./scalars.ts";
import { convert, fromText, type Table } from "./values.ts";

export type Described = { folder?: string; docstring?: string };
export type StoredFunction = Lambda & Described & { parametersText: string; bodyText: string };
export type Database = {
  name: string;
  tables: Map<string, Table & Described>;
  functions: Map<string, StoredFunction>;
};

export interface Request {
  options: Record<string, any>;
  parameters: Record<string, unknown>;
  /** Throws if there is none of that name, or the caller may not read it. */
  database(name: string): Database;
}

type Binding = { scope: Scope; value: Node | Lambda } | { scalar: Scalar };
const MAX_DEPTH = 50;

/** The names that a part of a query can see. */
export class Scope {
  request: Request;
  database: Database;
  bindings = new Map<string, Binding>();
  restricted?: string[];
  depth = 0;

  constructor(request: Request, database: Database) {
    this.request = request;
    this.database = database;
  }

  private copy(changes: Partial<Scope> = {}): Scope {
    const bindings = new Map(this.bindings);
    return Object.assign(new Scope(this.request, this.database), this, { bindings }, changes);
  }

  get now(): bigint {
    const given = String(this.request.options.query_now ?? new Date().toISOString());
    const now = fromText(given.replace(/^datetime\((.*)\)$/, "$1"), "datetime");
    if (now === null) throw semanticError(`query_now is not a datetime: ${given}`);
    return now;
  }

  /** Each statement that has a result, with what it sees. */
  results(body: Statement[]) {
    const found: { node: Node; scope: Scope }[] = [];
    let scope = this.copy();
    for (const statement of body) {
      const before = scope;
      scope = scope.copy();
      if (statement.kind === "result") found.push({ node: statement.node, scope });
      else if (statement.kind === "set") this.request.options[statement.name] = statement.value;
      else if (statement.kind === "restrict") scope.restricted = statement.names;
      else if (statement.kind === "let")
        scope.bindings.set(statement.name, { scope: before, value: statement.value });
      else
        for (const { name, type = "string" } of statement.parameters) {
          const text = String(this.request.parameters[name] ?? "");
          const bare = type === "string" ? text : text.replace(/^\w+\((.*)\)$/s, "$1");
          scope.bindings.set(name, { scalar: constant(type, fromText(bare, type)) });
        }
    }
    return found;
  }

  private sees(name: string) {
    return this.restricted?.includes(name) ?? true;
  }

  tableNames() {
    return [...this.database.tables.keys()].filter((name) => this.sees(name));
  }

  /** A `let` hides a stored function, and that hides a table. */
  lookUp(name: string): Binding | undefined {
    const stored = this.sees(name) && this.database.functions.get(name);
    const outer = () => this.copy({ bindings: new Map(), restricted: undefined });
    return this.bindings.get(name) ?? (stored ? { scope: outer(), value: stored } : undefined);
  }

  /** What a `let` or a function stands for, given these arguments. */
  expand(name: string, args: Node[], input?: Table): { node: Node; scope: Scope } | undefined {
    const binding = this.lookUp(name);
    if (!binding || "scalar" in binding) return undefined;
    if (this.depth > MAX_DEPTH) throw semanticError(`Recursive call to '${name}' is not allowed`);
    const scope = binding.scope.copy({ depth: this.depth + 1 });
    if ("kind" in binding.value) return { node: binding.value, scope };
    const { parameters, body } = binding.value;
    const miscounted = semanticError(
      `${name}(): function expects ${parameters.length} argument(s).`,
    );
    if (args.length > parameters.length) throw miscounted;
    parameters.forEach(({ name, type, fallback }, index) => {
      const value = args[index] ?? fallback;
      if (!value) throw miscounted;
      if (!type) return scope.bindings.set(name, { scope: this, value });
      const given = bind(value, this, input);
      const run: Scalar["run"] = (row) => convert(given.run(row), given.type, type);
      scope.bindings.set(name, { scalar: { type, run } });
    });
    const result = scope.results(body).at(-1);
    if (!result) throw semanticError(`Function '${name}' has no result`);
    return result;
  }

  isTabular(node: Node): boolean {
    if (node.kind === "member") return node.of.kind === "call" && node.of.name === "database";
    if (node.kind !== "name" && node.kind !== "call") return node.kind === "tabular";
    const binding = this.lookUp(node.name);
    if (!binding) return ["table", "materialize", ...this.tableNames()].includes(node.name);
    if ("scalar" in binding) return false;
    const inner = this.expand(node.name, node.kind === "call" ? node.args : [])!;
    return inner.scope.isTabular(inner.node);
  }

  value(node: Node) {
    return bind(node, this).run([]);
  }

  table(node: Node): Table {
    if (node.kind === "tabular") return node.run(this);
    if (node.kind === "member" && node.of.kind === "call" && node.of.name === "database") {
      const [named] = node.of.args;
      const database = named ? this.request.database(this.value(named)) : this.database;
      const name = this.value(node.key);
      if (!this.sees(name)) throw notFound("Table", name);
      const args = (node.args ?? []).map((arg): Node => ({
        kind: "literal",
        type: bind(arg, this).type,
        value: this.value(arg),
      }));
      return new Scope(this.request, database).table({ kind: "call", name, args });
    }
    if (node.kind !== "name" && node.kind !== "call")
      throw semanticError("A tabular expression was expected");
    const args = node.kind === "call" ? node.args : [];
    const inner = this.expand(node.name, args);
    if (inner) return inner.scope.table(inner.node);
    if (node.name === "materialize") return this.table(args[0]);
    return this.stored(node.name === "table" ? this.value(args[0]) : node.name);
  }

  private stored(name: string): Table {
    const table = this.sees(name) && this.database.tables.get(name);
    if (!table)
      throw semanticError(`'table' operator: Failed to resolve table expression named '${name}'`);
    const { options } = this.request;
    const at = table.columns.findIndex(({ name }) => name === options.query_datetimescope_column);
    if (at < 0) return table;
    const [from, to] = [options.query_datetimescope_from, options.query_datetimescope_to].map(
      (bound) => convert(bound, "string", "datetime"),
    );
    const within = (time: any) => time !== null && time >= (from ?? time) && time <= (to ?? time);
    return { columns: table.columns, rows: table.rows.filter((row) => within(row[at])) };
  }
}
