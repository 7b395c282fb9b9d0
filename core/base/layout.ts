// Where things lie in a workspace, and what they may be called.
export { checkName, datasetPath, definitionPath, ENVIRONMENT_FILE, FINGERPRINT_FILE, JUDGE_RECORDS_FOLDER, judgePath, judgeRecordsPath, JUDGES_FOLDER, listDatasets, noSuchDataset, PLAN_FILE, planPath, recordsPath, SETTINGS_FILE, SIGNERS_FILE, tagName } from "./workspace/layout.ts";
