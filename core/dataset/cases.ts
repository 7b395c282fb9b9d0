// A dataset's plan, environments and cases, as they are read from a snapshot.
export { caseFileFormat, parseCaseFile } from "./loading/case-files.ts";
export {
  clockOf,
  conditionsKey,
  conditionsOf,
  hasEvidence,
  isRemote,
  type Conditions,
  type DeclaredColumn,
  type TableConditions,
} from "./loading/conditions.ts";
export {
  allCases,
  caseHash,
  caseNamed,
  casesById,
  chosenEnvironment,
  criteriaHash,
  draftedPaths,
  drafterFamiliesOf,
  environmentNamed,
  isWithheld,
  lacksEvidence,
  namedOrAllEnvironments,
  provenanceOf,
  provenancePath,
  requireValid,
  requireQueryable,
  requireReviewable,
  type Dataset,
  type Environment,
  type PlacedBrief,
  type PlacedCase,
  type VerifiedDataset,
} from "./loading/dataset.ts";
export { findEvidenceFiles, serverFiles } from "./loading/evidence-files.ts";
export { surroundingsOf, type LastReading } from "./loading/last-reading.ts";
export { readDataset, taskOf } from "./loading/read-dataset.ts";
export { sameTasks } from "./loading/same-tasks.ts";
export {
  asWritten,
  picksChoice,
  sealCriterion,
  sealerOf,
  sealRevision,
} from "./loading/sealed-cases.ts";
export { definitionMistakes, taskMistakes } from "./loading/validate-tables.ts";
