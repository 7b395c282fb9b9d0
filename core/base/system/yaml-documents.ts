import {
  Composer,
  Document,
  Lexer,
  Parser,
  YAMLParseError,
  type CST,
  type LineCounter,
  type SchemaOptions,
} from "yaml";
import { linkNodes, MAX_DEPTH, TOO_DEEP, yamlFault } from "./yaml-nodes.ts";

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
