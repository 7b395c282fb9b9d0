import { cost } from "./cost.ts";
import { errors } from "./errors.ts";
import { missed } from "./missed.ts";
import type { Question } from "./question.ts";
import { repeats } from "./repeats.ts";
import { unsupported } from "./unsupported.ts";

export const QUESTIONS = new Map<string, Question>(
  Object.entries({ repeats, unsupported, missed, errors, cost }),
);
