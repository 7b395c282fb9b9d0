// Opening and querying an environment's evidence, on any engine.
export { openDuckDb } from "./duckdb/engine.ts";
export { usualTimeFields } from "./duckdb/load/time-field.ts";
export {
  freshValue,
  periodOf,
  type Alteration,
  type EventSearch,
  type IdColumns,
  type Occurrence,
  type Replacement,
} from "./engine/alteration.ts";
export {
  languagesOf,
  QUERY_LANGUAGES,
  type CorpusSupport,
  type Dialect,
  type Query,
  type Rule,
  type RuleSupport,
  type Translation,
} from "./engine/dialect.ts";
export {
  ID_SEPARATOR,
  type Engine,
  type EvidenceView,
  type QueryOptions,
  type QueryOutcome,
  type Simulation,
} from "./engine/engine.ts";
export { asAgentsSee, fitResult } from "./engine/fit-result.ts";
export { isReplayable, replay, resultDigest, type ReplayableView } from "./engine/replay.ts";
export { unusable } from "./engine/unusable.ts";
export { allowedProviders, clockOf, requireProvidersAllowed } from "./evidence/access.ts";
export { capabilitiesOf, dialectOf, findDialect } from "./evidence/engines.ts";
export { borrowEvidence, openEvidence, withEvidence, type Evidence } from "./evidence/evidence.ts";
export { missingFields } from "./evidence/missing-fields.ts";
export { requireResult, requireSigmaQuery, requireSpoken, requireView } from "./evidence/query.ts";
export { surveyEvidence, type Validation } from "./evidence/survey-evidence.ts";
export { jsonIn } from "./kusto/json.ts";
export type { LoadOptions } from "./kusto/load/load-database.ts";
export { loadVisibleAndHidden } from "./kusto/load/load-variations.ts";
export { schemaIn } from "./kusto/schema.ts";
