// A text is one rule, with any rules that it correlates and any filters on them.
import type { SigmaMapping } from "../../../schemas/sigma.ts";
import { quote, truncate } from "../../base/values.ts";
import { readCorrelation } from "./correlation.ts";
import { readDetection, readLogSource, type ReadSearch } from "./detection.ts";
import { isYamlMap, readDocuments, textOf, type YamlMap } from "./document.ts";
import { appliesTo, readFilter, type Filter } from "./filter.ts";
import { allowance, outcomeOf, RuleError, within, type Outcome } from "./rule-error.ts";
import { searchReader } from "./search.ts";
import { joined, LOG_SOURCE_KEYS, type LogSource, type SigmaRule } from "./tree.ts";

const MAX_DOCUMENTS = 32;
/** A rule counts each time that a chain of correlations leads to it. */
const MAX_USES = 32;

/** The mapping is needed only for a rule with placeholders. */
export function parseSigma(text: string, mapping?: SigmaMapping): Outcome<{ rule: SigmaRule }> {
  return outcomeOf(() => {
    const rule = outermostRule(sigmaDocuments(text), searchReader(mapping?.placeholders));
    const spend = allowance(MAX_USES, `The correlations use rules over ${MAX_USES} times in all.`);
    const visit = ({ correlation }: SigmaRule): void => {
      spend(correlation?.rules.length ?? 0);
      correlation?.rules.forEach(visit);
    };
    visit(rule);
    return { rule };
  });
}

function sigmaDocuments(text: string): YamlMap[] {
  const documents = readDocuments(text);
  if (documents.length > MAX_DOCUMENTS) {
    throw new RuleError(`There are over ${MAX_DOCUMENTS} YAML documents.`);
  }
  if (documents.length === 0 || !documents.every(isYamlMap)) {
    throw new RuleError("This is not a Sigma rule, which is a YAML map with a `detection`.");
  }
  for (const document of documents) {
    if (document.has("action")) {
      throw new RuleError("Rule collections (`action`) are not supported: write each rule whole.");
    }
    const kinds = ["detection", "correlation", "filter"].filter((key) => document.has(key));
    if (kinds.length > 1) {
      throw new RuleError(`One document has ${kinds.join(" and ")}. Put \`---\` between them.`);
    }
  }
  return documents;
}

function outermostRule(documents: YamlMap[], readSearch: ReadSearch): SigmaRule {
  /** A complaint says which document it is about, if there is a choice. */
  function inside<Result>(document: YamlMap, read: () => Result): Result {
    return documents.length > 1
      ? within(`Document ${documents.indexOf(document) + 1}`, read)
      : read();
  }
  const filters = documents
    .filter((document) => document.has("filter"))
    .map((document) => inside(document, () => readFilter(document, readSearch)));
  const unused = new Set(filters);
  const ruleDocuments = documents.filter((document) => !document.has("filter"));
  const outermost = new Set(ruleDocuments);
  const rules = new Map<YamlMap, SigmaRule>();

  function ruleNamed(name: string): SigmaRule {
    const document = documentNamed(name, ruleDocuments);
    outermost.delete(document);
    const rule = rules.get(document);
    if (rule) return rule;
    throw new RuleError(`${quote(name)} is part of a circle of correlations.`);
  }

  for (const document of inOrderOfUse(ruleDocuments)) {
    const rule = inside(document, () =>
      document.has("correlation")
        ? correlationRule(document, ruleNamed)
        : eventRule(document, readSearch),
    );
    const logsource = rule.correlation ? undefined : rule.logsource;
    const own = filters.filter((filter) => appliesTo(filter, namesOf(document), logsource));
    for (const filter of own) unused.delete(filter);
    rules.set(document, { ...titleOf(document), ...filtered(rule, own) });
  }

  const [rule, another] = [...outermost].map((document) => rules.get(document));
  if (another) {
    throw new RuleError(
      `There are ${outermost.size} YAML documents that no correlation names. Give one rule.`,
    );
  }
  if (!rule || unused.size > 0) {
    throw new RuleError("A filter applies to no rule here. Put its rules beside it, after `---`.");
  }
  return rule;
}

function titleOf(document: YamlMap): Pick<SigmaRule, "title" | "name"> {
  const title = document.get("title");
  const [name] = namesOf(document);
  return { ...(typeof title === "string" && { title }), ...(name !== undefined && { name }) };
}

function namesOf(document: YamlMap): string[] {
  return ["name", "id"].flatMap((key) => textOf(document.get(key)) ?? []);
}

function documentNamed(name: string, documents: readonly YamlMap[]): YamlMap {
  const [document, another] = documents.filter((each) => namesOf(each).includes(name));
  if (another) throw new RuleError(`${quote(name)} names more than one rule.`);
  if (document) return document;
  const known = truncate(documents.flatMap(namesOf).join(", "), 300) || "none";
  throw new RuleError(
    `${quote(name)} is no rule's name or id. Put that rule here, after \`---\`. There are: ${known}.`,
  );
}

/** Each after the rules that it names, unless they form a circle. */
function inOrderOfUse(documents: readonly YamlMap[]): YamlMap[] {
  const begun = new Set<YamlMap>();
  function withItsRules(document: YamlMap): YamlMap[] {
    if (begun.has(document)) return [];
    begun.add(document);
    const section = document.get("correlation");
    const names = isYamlMap(section) ? [section.get("rules")].flat().map(textOf) : [];
    const used = documents.filter((each) => namesOf(each).some((name) => names.includes(name)));
    return [...used.flatMap(withItsRules), document];
  }
  return documents.flatMap(withItsRules);
}

function eventRule(document: YamlMap, readSearch: ReadSearch): SigmaRule {
  const logsource = readLogSource(document);
  return { logsource, condition: readDetection(document.get("detection"), readSearch) };
}

function correlationRule(document: YamlMap, ruleNamed: (name: string) => SigmaRule): SigmaRule {
  const correlation = within("correlation", () => readCorrelation(document, ruleNamed));
  const { rules } = correlation;
  const logsource: LogSource = {};
  for (const key of LOG_SOURCE_KEYS) {
    const [value, ...others] = new Set(rules.map((rule) => rule.logsource[key]));
    if (value !== undefined && others.length === 0) logsource[key] = value;
  }
  const conditions = rules.map(({ condition }) => condition);
  return { logsource, condition: joined("or", conditions), correlation };
}

function filtered(rule: SigmaRule, filters: readonly Filter[]): SigmaRule {
  const conditions = [rule, ...filters].map(({ condition }) => condition);
  return { ...rule, condition: joined("and", conditions) };
}
