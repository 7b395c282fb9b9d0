// Serving a pinned dataset to an outside harness.
export { serveCases, type CaseServer, type ServeCasesOptions } from "./outside/serve-cases.ts";
