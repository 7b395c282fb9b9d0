export * from "../verdicts/tally.ts";
