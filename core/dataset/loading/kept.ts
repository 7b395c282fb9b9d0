export * from "../../grading/loading/kept.ts";
