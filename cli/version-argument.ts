import { GroundsealError } from "../core/base/errors.ts";

export function parseVersion(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^v?[1-9]\d{0,8}$/.test(text)) return Number(text.replace("v", ""));
  throw new GroundsealError(
    "usage",
    `${JSON.stringify(text)} is not a version.`,
    "Write it as v1, v2 and so on.",
  );
}
