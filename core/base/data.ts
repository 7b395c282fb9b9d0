// Hashing data, and parsing it with its numbers kept exact.
export { exactly, parseExactly, replaceScalars } from "./system/exact-numbers.ts";
export { EXPANDS_TOO_FAR, expandsTooFar } from "./system/expansion.ts";
export { contentKey, HASH_SCHEME, listKey, sha256, shortHash } from "./system/hash.ts";
export {
  isObject,
  jsonLine,
  jsonText,
  listAt,
  memberAt,
  numberAt,
  parseJson,
  parseJsonAs,
  textAt,
  unicodeEscape,
  type JsonObject,
} from "./system/json.ts";
export { lex, type Lexeme, type LexRule } from "./system/lexer.ts";
export { parseYamlDocuments } from "./system/yaml-documents.ts";
