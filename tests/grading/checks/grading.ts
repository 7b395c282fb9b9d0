import { criterionDefects, gradeReply, normalKey } from "../../../core/grading/checks/index.ts";
import { KeyedCriterion } from "../../../schemas/criterion.ts";

export const QUESTION = "Which one?\nA. Audit\nB. A firewall\nC. Some option\nD. Both (A) and (B)";

export const grade = (criterion: object, reply: string, input = QUESTION) =>
  gradeReply(KeyedCriterion.parse(criterion), reply, { input });

export const defects = (criterion: object, input = QUESTION) =>
  criterionDefects(KeyedCriterion.parse(criterion), { input });

export const keys = (criterion: object, input = QUESTION) =>
  normalKey(KeyedCriterion.parse(criterion), { input });

export const UNPARSED = { outcome: "fail", unparsed: true };
