import type { Grade } from "../../../schemas/grade.ts";
import { isAbstention } from "../reading/abstention.ts";
import { shortForm } from "../reading/normal-form.ts";
import { refang } from "../reading/values/refang.ts";

interface Keyed {
  readonly expected: string;
  readonly accept: readonly string[];
}

export function noAnswer(): Grade {
  return { outcome: "fail", unparsed: true };
}

export function noteAbstention(grade: Grade, reply: string): Grade {
  return grade.outcome === "fail" && isAbstention(reply) ? { ...grade, abstained: true } : grade;
}

/** The key and its alternatives, as typed. A blank one accepts nothing. */
export function typedKeys({ expected, accept }: Keyed): string[] {
  return [expected, ...accept].filter((key) => key.trim() !== "");
}

/** The reply with its indicators in plain form, unless a key is defanged, or is a mark such as `hxxp`. */
export function refangedFor(criterion: Keyed, reply: string): string {
  const plain = refang(reply);
  if (plain === reply) return reply;
  const holds = (text: string, key: string): boolean =>
    text.toLowerCase().includes(key.toLowerCase());
  const isLost = (key: string): boolean => holds(reply, key) && !holds(plain, key);
  return typedKeys(criterion).some((key) => refang(key) !== key || isLost(key)) ? reply : plain;
}

export function gradeAnswer(answer: string | undefined, keys: string[]): Grade {
  if (answer === undefined || answer === "") return noAnswer();
  return { outcome: keys.includes(answer) ? "pass" : "fail", answer };
}

/** A sentence for each key that is blank, or of which `fault` says what is wrong. */
export function keyDefects(
  { expected, accept }: Keyed,
  fault: (key: string) => string | undefined = () => undefined,
): string[] {
  return [expected, ...accept].flatMap((key, position) => {
    const subject = position === 0 ? "The key" : "The accepted alternative";
    if (key.trim() === "") return [`${subject} is empty.`];
    const found = fault(key);
    return found === undefined ? [] : [`${subject} ${JSON.stringify(shortForm(key))} ${found}.`];
  });
}
