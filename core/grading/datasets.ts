// Loading and importing datasets, which needs the checks that validate their cases.
export { runImporter, type ImportOptions } from "./importers/index.ts";
export { criterionTemplate, type CriterionTemplate } from "./importing/criterion-template.ts";
export { addIncoming, importCases } from "./importing/import-cases.ts";
export { judgeToPlan } from "./importing/judged.ts";
export type { ImportCasesOptions } from "./importing/options.ts";
export { taskInput } from "./importing/task-input.ts";
export { NEEDS_ID } from "./loading/brief-ids.ts";
export { keptDatasets, type KeptDatasets } from "./loading/kept.ts";
export { loadDataset, loadValidDataset, openDataset, openValidDataset } from "./loading/load.ts";
export { openForReview } from "./loading/open-for-review.ts";
export { validateEvidence, withValidatedEvidence } from "./loading/validate-evidence.ts";
export { criteriaValidator } from "./loading/validate.ts";
export { verifyDataset, type VerifyDatasetOptions } from "./loading/verify-dataset.ts";
