export * from "../../grading/loading/verify-dataset.ts";
