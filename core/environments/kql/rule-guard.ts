import { detourIn } from "./detours.ts";
import { isName, isSymbol, scan, withQuotedNames, type Token } from "./tokens.ts";

/** What they return depends on where a row is stored or on who asks, and not on the event. */
const TELLING_CALL =
  /^(?:ingestion_time|extent_?id|extent_?tags|cursor_\w+|current_(?:cursor|principal\w*)|row_level_security\w*)$/;

/**
 * Why a KQL rule may not be graded, if it may not. A rule has to find a variation by what its events
 * hold, so it can neither ask where a row came from, nor read the table by a way that passes the
 * variation by. The engine's own guard keeps it out of other databases.
 */
export function kqlRuleFault(rule: string): string | undefined {
  const scanned = scan(rule);
  if (!scanned.ok) return undefined;
  const tokens = withQuotedNames(scanned.tokens);
  const telling = tokens.find((_, at) => tellsOrigin(tokens, at));
  if (telling) {
    return `Line ${telling.line}: \`${telling.text}\` tells where a row is stored, which a rule may not ask.`;
  }
  const chance = tokens.find((_, at) => usesChance(tokens, at));
  if (chance) return `Line ${chance.line}: with \`${chance.text}\`, the rule cannot be repeated.`;
  const setting = tokens.find((_, at) => opensSetting(tokens, at));
  if (setting) return `Line ${setting.line}: a rule takes no \`${setting.text}\` statement.`;
  const detour = detourIn(tokens);
  return detour && `A rule must name the tables that it reads, and this one uses ${detour}.`;
}

function usesChance(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (isName(token, "rand", "new_guid")) return isSymbol(after, "(");
  return isName(token, "sample") && isSymbol(before, "|");
}

/** On a variation the rule is the body of a function, where these cannot stand. */
function opensSetting(tokens: readonly Token[], at: number): boolean {
  const isFirst = at === 0 || isSymbol(tokens[at - 1], ";");
  return isFirst && isName(tokens[at], "set", "declare") && tokens[at + 1]?.kind === "name";
}

function tellsOrigin(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (token?.kind !== "name") return false;
  if (TELLING_CALL.test(token.text)) return isSymbol(after, "(");
  if (isName(token, "withsource", "with_source")) return isSymbol(after, "=");
  // Both add a column that names each row's table.
  const opensStage = at === 0 || isSymbol(before, "|", ";", "(", "{", "=");
  const isOperator = after?.kind !== "symbol" || isSymbol(after, "(", "*");
  return isName(token, "search", "find") && opensStage && isOperator;
}
