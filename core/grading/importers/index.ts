import type { Workspace } from "../../base/workspace.ts";
import type { Importer } from "../../dataset/editing.ts";

/** All that brings outside files into a dataset, by the word that follows `groundseal import`. */
const IMPORTERS = {
  cases: async () => (await import("../importing/import-cases.ts")).importCases,
  secure: async () => (await import("../suites/secure/import-secure.ts")).importSecure,
  rules: async () =>
    (await import("../suites/rule-generation/importing/import-rules.ts")).importRules,
  holdout: async () =>
    (await import("../suites/holdout/importing/import-holdout.ts")).importHoldout,
  hits: async () => (await import("../suites/holdout/importing/import-hits.ts")).importHits,
};

type ImporterName = keyof typeof IMPORTERS;
type Named<Name extends ImporterName> = Awaited<ReturnType<(typeof IMPORTERS)[Name]>>;

export type ImportOptions<Name extends ImporterName> = Parameters<Named<Name>>[1];
type Imported<Name extends ImporterName> = Awaited<ReturnType<Named<Name>>>;

export async function runImporter<Name extends ImporterName>(
  workspace: Workspace,
  name: Name,
  options: ImportOptions<Name>,
): Promise<Imported<Name>> {
  const chosen = (await IMPORTERS[name]()) as Importer<ImportOptions<Name>, Imported<Name>>;
  return chosen(workspace, options);
}
