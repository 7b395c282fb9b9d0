export * from "../../grading/importing/import-cases.ts";
