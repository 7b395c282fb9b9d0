export * from "../criteria/resources.ts";
