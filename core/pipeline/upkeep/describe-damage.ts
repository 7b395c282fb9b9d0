import type { StoreCheck } from "../../../schemas/store.ts";

const MOST_SHOWN = 20;

export function describeDamage(damaged: StoreCheck["damaged"]): string[] {
  const lines = damaged.slice(0, MOST_SHOWN).map(({ what, problem }) => `${what}: ${problem}`);
  const rest = damaged.length - lines.length;
  return rest > 0 ? [...lines, `and ${rest} more, which \`doctor --store --json\` lists`] : lines;
}
