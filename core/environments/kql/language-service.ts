import { createRequire } from "node:module";
import { GroundsealError, systemCodeOf } from "../../base/errors.ts";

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

export interface LanguageService {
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
