import {
  Alias,
  Composer,
  Document,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  Lexer,
  Parser,
  YAMLParseError,
  type CST,
  type LineCounter,
  type Scalar,
  type SchemaOptions,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { truncate } from "./text.ts";

const MAX_ALIASED = 256 * 2 ** 20;

export interface YamlOptions extends SchemaOptions {
  lineCounter: LineCounter;
  /** How many characters a document's aliases may stand for. */
  maxAliased?: number;
}

/**
 * The documents of a text, at least one, each with its faults in `errors`. One without any is
 * within the limits of nesting and aliases, so it is safe to convert.
 */
export function parseYamlDocuments(
  text: string,
  { lineCounter, maxAliased = MAX_ALIASED, ...schema }: YamlOptions,
): [Document, ...Document[]] {
  // The library's own search for repeated keys takes quadratic time, and it warns on stderr.
  const composer = new Composer({ ...schema, uniqueKeys: false, logLevel: "error" });
  try {
    const documents = [...composer.compose(tokensOf(text, lineCounter), true, text.length)];
    for (const document of documents) {
      if (document.errors.length === 0) linkNodes(document, maxAliased);
    }
    const [first = new Document(), ...others] = documents;
    return [first, ...others];
  } catch (error) {
    if (!(error instanceof YAMLParseError)) throw error;
    return [Object.assign(new Document(), { errors: [error] })];
  }
}

/** Stops at deep nesting, before the parser's recursion meets it. */
function* tokensOf(text: string, lineCounter: LineCounter): Generator<CST.Token> {
  lineCounter.addNewLine(0);
  const content = text.trim();
  if (content.includes("\r") && !content.includes("\n")) {
    throw yamlFault(0, "its lines end in CR alone. Save it with LF or CRLF");
  }
  const parser = new Parser(lineCounter.addNewLine);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar at hand. `linkNodes` counts exactly.
    if (parser.stack.length > MAX_DEPTH + 2) throw yamlFault(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

const MAX_DEPTH = 256;
const TOO_DEEP = `nested more than ${MAX_DEPTH} levels deep`;
/** In characters, so that one allowance bounds both long texts and many empty values. */
const WEIGHT_OF_A_VALUE = 128;

type Target = Scalar | YAMLMap | YAMLSeq;

/** Of a node with its aliases followed. */
interface Extent {
  weight: number;
  depth: number;
}

/** The library's own alias searches the whole document for its anchor, at every use. */
class LinkedAlias extends Alias {
  readonly #target: Target;

  constructor({ source, range }: Alias, target: Target) {
    super(source);
    this.range = range;
    this.#target = target;
  }

  override resolve(): Target {
    return this.#target;
  }

  override toJSON(...args: Parameters<Alias["toJSON"]>): unknown {
    return this.#target.toJSON(...args);
  }
}

function yamlFault(offset: number | undefined, message: string): YAMLParseError {
  return new YAMLParseError([offset ?? 0, offset ?? 0], "RESOURCE_EXHAUSTION", message);
}

/** Links each alias to its anchor in one pass, and adds to the document's errors on the way. */
function linkNodes(document: Document, maxAliased: number): void {
  const anchors = new Map<string, { target: Target; extent?: Extent }>();
  let aliased = 0;

  function follow(alias: Alias, level: number): [Alias, Extent] {
    const fault = (message: string): Error => yamlFault(alias.range?.[0], message);
    const { target, extent } = anchors.get(alias.source) ?? {};
    const name = `*${truncate(alias.source, 80)}`;
    if (!target) throw fault(`${name} has no anchor; put quotes around it if it is text`);
    if (!extent) throw fault(`${name} stands inside what it refers to`);
    if (level + extent.depth > MAX_DEPTH) throw fault(TOO_DEEP);
    aliased += extent.weight;
    if (aliased > maxAliased) throw fault("its aliases expand to too much text");
    return [new LinkedAlias(alias, target), extent];
  }

  /** Returns the node to keep in its place, and adds its extent to that of what holds it. */
  function link(node: unknown, level: number, holder: Extent): unknown {
    if (isPair(node)) {
      node.key = link(node.key, level, holder);
      node.value = link(node.value, level, holder);
    }
    if (!isAlias(node) && !isScalar(node) && !isCollection(node)) return node;
    const [kept, extent] = isAlias(node) ? follow(node, level) : [node, measure(node, level)];
    holder.weight += extent.weight;
    holder.depth = Math.max(holder.depth, extent.depth + 1);
    return kept;
  }

  function measure(target: Target, level: number): Extent {
    if (!isScalar(target) && level >= MAX_DEPTH) throw yamlFault(target.range?.[0], TOO_DEEP);
    const anchor: { target: Target; extent?: Extent } = { target };
    if (target.anchor) anchors.set(target.anchor, anchor);
    const extent = { weight: WEIGHT_OF_A_VALUE, depth: 0 };
    if (isScalar(target)) extent.weight += target.source?.length ?? 0;
    else target.items = target.items.map((item) => link(item, level + 1, extent));
    if (isMap(target)) reportRepeatedKeys(target, document);
    return (anchor.extent = extent);
  }

  try {
    link(document.contents, 0, { weight: 0, depth: 0 });
  } catch (error) {
    if (!(error instanceof YAMLParseError)) throw error;
    document.errors.push(error);
  }
}

function reportRepeatedKeys({ items }: YAMLMap, { errors }: Document): void {
  const seen = new Set<unknown>();
  for (const { value, source = "", range } of items.map(({ key }) => key).filter(isScalar)) {
    if (seen.has(value)) {
      errors.push(yamlFault(range?.[0], `${JSON.stringify(truncate(source, 80))} is repeated.`));
    }
    seen.add(value);
  }
}
