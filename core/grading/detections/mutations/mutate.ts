export * from "../../labelling/mutate.ts";
