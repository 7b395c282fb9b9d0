export * from "../../grading/loading/load.ts";
