import type { Handlers } from "../context.ts";
import { sessionHandlers } from "./session.ts";

export const HANDLERS: Handlers = {
  ...sessionHandlers,
};
