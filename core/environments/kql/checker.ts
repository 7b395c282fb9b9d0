import { createRequire } from "node:module";
import { GroundsealError, systemCodeOf } from "../../base/errors.ts";
import { quoteName } from "./quote.ts";
import type { DatabaseSchema } from "./schema.ts";

const MAX_LENGTH = 100_000;
/** The parser recurses, and nothing can interrupt it. */
const MAX_NESTING = 100;
const TOO_DEEP = "KS245";
/** Only a warning, since the other cluster might exist. Nothing read from it would be checked. */
const UNKNOWN_CLUSTER = "KS207";

export interface Fault {
  line: number;
  column: number;
  message: string;
}

/** `beyond` is a query that may be sound, but is too large to tell. */
export type Checked = { faults: Fault[] } | { beyond: string };
export type Checker = (query: string) => Checked;

/** Checks syntax, names and types as the service would before running a query. */
export function checkerFor(schema: DatabaseSchema): Checker {
  const service = languageService();
  const globals = globalsOf(service, schema);
  return (query) => {
    if (query.length > MAX_LENGTH) return { beyond: `is longer than ${MAX_LENGTH} characters` };
    if (nestingOf(query) > MAX_NESTING) return { beyond: `nests deeper than ${MAX_NESTING}` };
    try {
      return analyse(service, globals, query);
    } catch (error) {
      if (error instanceof RangeError) return { beyond: "is too deep to analyse" };
      throw error;
    }
  };
}

function globalsOf({ Symbols, GlobalState }: LanguageService, schema: DatabaseSchema): object {
  const tables = schema.relations.map(({ name, columns }) => {
    const declared = columns.map((column) => `${quoteName(column.name)}: ${column.type}`);
    return new Symbols.TableSymbol.$ctor7(name, `(${declared.join(", ")})`, null);
  });
  const functions = schema.functions.map(
    ({ name, parameters, body }) =>
      new Symbols.FunctionSymbol.$ctor16(name, parameters, body, null),
  );
  const database = new Symbols.DatabaseSymbol.ctor("evidence", [...tables, ...functions]);
  return GlobalState.Default.WithDatabase(database);
}

function analyse({ KustoCode }: LanguageService, globals: object, query: string): Checked {
  const analysis = KustoCode.ParseAndAnalyze(query, globals);
  const whole = (message: string): Checked => ({ faults: [{ line: 1, column: 1, message }] });
  if (analysis.Kind !== "Query") return whole("It is a command, not a query.");
  const found = analysis.GetDiagnostics();
  const errors = Array.from({ length: found.Count }, (_, index) => found.getItem(index)).filter(
    ({ Severity, Code }) => Severity === "Error" || Code === UNKNOWN_CLUSTER,
  );
  if (errors.some(({ Code }) => Code === TOO_DEEP)) return { beyond: "is too deep to analyse" };
  if (errors.length === 0 && !analysis.ResultType?.IsTabular) return whole("It returns no table.");
  errors.sort((left, right) => left.Start - right.Start);
  return { faults: errors.map(({ Start, Message }) => faultAt(query, Start, Message)) };
}

function faultAt(query: string, offset: number, message: string): Fault {
  const lines = query.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1) ?? "").length + 1, message };
}

function nestingOf(query: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of query.matchAll(/\/\/.*|"[^"\n]*"|'[^'\n]*'|[()[\]{}]/g)) {
    if ("([{".includes(token)) deepest = Math.max(deepest, ++depth);
    else if (token.length === 1) depth = Math.max(0, depth - 1);
  }
  return deepest;
}

const PACKAGE = "@kusto/language-service-next";

// The part of the package that is used. It is C# compiled to JavaScript, which numbers its constructors.

interface Diagnostic {
  Code: string;
  Message: string;
  Severity: string;
  Start: number;
}

interface Analysis {
  Kind: string;
  ResultType: { IsTabular: boolean } | null;
  GetDiagnostics(): { Count: number; getItem(index: number): Diagnostic };
}

interface LanguageService {
  KustoCode: { ParseAndAnalyze(text: string, globals: object): Analysis };
  GlobalState: { Default: { WithDatabase(database: object): object } };
  Symbols: {
    TableSymbol: { $ctor7: new (name: string, columns: string, description: null) => object };
    FunctionSymbol: {
      $ctor16: new (name: string, parameters: string, body: string, description: null) => object;
    };
    DatabaseSymbol: { ctor: new (name: string, members: object[]) => object };
  };
}

/** Kusto's own parser and binder. Loading it takes seconds and sets three globals. */
export function languageService(load = createRequire(import.meta.url)): LanguageService {
  try {
    load(`${PACKAGE}/bridge.min.js`);
    load(`${PACKAGE}/Kusto.Language.Bridge.min.js`);
  } catch (error) {
    if (systemCodeOf(error) !== "MODULE_NOT_FOUND") throw error;
    throw new GroundsealError(
      "tool-missing",
      `The kql check needs the optional package ${PACKAGE}, which is not installed.`,
      `Run \`npm install ${PACKAGE}\` where groundseal is installed.`,
    );
  }
  return (globalThis as unknown as { Kusto: { Language: LanguageService } }).Kusto.Language;
}
