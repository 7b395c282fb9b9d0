import { criterionDefects, gradeReply, normalKey } from "../../core/grading/checks/index.ts";
import { Criterion } from "../../schemas/criterion.ts";

export const QUESTION = "Which one?\nA. Audit\nB. A firewall\nC. Some option\nD. Both (A) and (B)";

export const grade = (criterion: object, reply: string, input = QUESTION) =>
  gradeReply(Criterion.parse(criterion), reply, { input });

export const defects = (criterion: object, input = QUESTION) =>
  criterionDefects(Criterion.parse(criterion), { input });

export const keys = (criterion: object, input = QUESTION) =>
  normalKey(Criterion.parse(criterion), { input });

export const UNPARSED = { outcome: "fail", unparsed: true };
