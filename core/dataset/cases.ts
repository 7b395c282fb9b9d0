// A dataset's plan, environments and cases, as they are read from a snapshot.
export { taskOf } from "./loading/briefs.ts";
export { caseFileFormat, parseCaseFile } from "./loading/case-files.ts";
export {
  clockOf,
  conditionsKey,
  conditionsOf,
  hasEvidence,
  isRemote,
  type Conditions,
  type TableConditions,
} from "./loading/conditions.ts";
export {
  allCases,
  caseHash,
  caseNamed,
  casesById,
  chosenEnvironment,
  criteriaHash,
  environmentNamed,
  namedOrAllEnvironments,
  requireValid,
  type Dataset,
  type Environment,
  type PlacedBrief,
  type PlacedCase,
  type VerifiedDataset,
} from "./loading/dataset.ts";
export { findEvidenceFiles } from "./loading/evidence-files.ts";
export {
  draftedPaths,
  drafterFamiliesOf,
  provenanceOf,
  provenancePath,
} from "./loading/provenance.ts";
export { readDataset } from "./loading/read-dataset.ts";
export { serverFiles } from "./loading/server-files.ts";
export { definitionMistakes, taskMistakes } from "./loading/validate-tables.ts";
