import type { z } from "zod";
import { CHECKPOINT_ROUTES } from "./checkpoints.ts";
import { RESULT_ROUTES } from "./results.ts";
import { RUN_ROUTES } from "./runs.ts";
import { DISPUTE_ROUTES } from "./disputes.ts";
import { PIPELINE_ROUTES } from "./pipeline.ts";
import { SESSION_ROUTES } from "./session.ts";

/** The console's whole API. The server, the page and the OpenAPI description all follow this table. */
export const ROUTES = {
  ...SESSION_ROUTES,
  ...PIPELINE_ROUTES,
  ...CHECKPOINT_ROUTES,
  ...RUN_ROUTES,
  ...RESULT_ROUTES,
  ...DISPUTE_ROUTES,
};

export type RouteName = keyof typeof ROUTES;
export type RequestOf<Name extends RouteName> = z.input<(typeof ROUTES)[Name]["input"]>;
export type InputOf<Name extends RouteName> = z.output<(typeof ROUTES)[Name]["input"]>;
export type OutputOf<Name extends RouteName> = z.output<(typeof ROUTES)[Name]["output"]>;
