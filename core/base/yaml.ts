// The YAML and text files that people edit: their encodings, and their schemas.
export { schemaComment, writeEditorSchemas } from "./workspace/editor-schemas.ts";
export { decoderFor, decodeText, encodeLike, markedEncoding } from "./workspace/encoding.ts";
export {
  lineOf,
  NOT_UNICODE,
  parseYamlFile,
  parseYamlText,
  readYamlFile,
  validateYaml,
  type Parsed,
} from "./workspace/yaml-file.ts";
