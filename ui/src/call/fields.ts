// A tool's input schema as the fields of a form. The schema is the server's, so it may be anything.
import type { JsonValue } from "../engine/types";

type JsonObject = { [key: string]: JsonValue | undefined };

export interface Field {
  name: string;
  description: string;
  required: boolean;
  /** What is neither text nor a number nor one of a few choices is entered as JSON. */
  kind: "text" | "number" | "integer" | "choice" | "json";
  choices: JsonValue[];
  example: string;
}

const asObject = (value: unknown): JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};

function parse(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text) as JsonValue;
  } catch {
    return undefined;
  }
}

export function fieldsOf(inputSchema: string | null): Field[] {
  const root = asObject(parse(inputSchema ?? "{}"));
  const required = Array.isArray(root.required) ? root.required : [];
  const fields = Object.entries(asObject(root.properties)).map(([name, property]): Field => {
    const schema = withoutNull(asObject(property), root);
    const choices = Array.isArray(schema.enum) ? schema.enum : schema.type === "boolean" ? [true, false] : [];
    const kind = schema.type === "number" || schema.type === "integer" ? schema.type : "json";
    return {
      name,
      description: typeof schema.description === "string" ? schema.description : "",
      required: required.includes(name),
      kind: choices.length > 0 ? "choice" : schema.type === "string" ? "text" : kind,
      choices,
      example: schema.default === undefined || schema.default === null ? "" : shown(schema.default),
    };
  });
  return fields.sort((a, b) => Number(b.required) - Number(a.required));
}

/** Follows one local `$ref`, and reads "X or null", as Python servers write an optional argument, as X. */
function withoutNull(schema: JsonObject, root: JsonObject): JsonObject {
  const options = Array.isArray(schema.anyOf) ? schema.anyOf.map(asObject).filter(({ type }) => type !== "null") : [];
  const own = options.length === 1 ? { ...options[0], ...schema } : schema;
  const path = typeof own.$ref === "string" && own.$ref.startsWith("#/") ? own.$ref.slice(2).split("/") : undefined;
  const merged = { ...path?.reduce((node, key) => asObject(node[key]), root), ...own };
  const types = Array.isArray(merged.type) ? merged.type.filter((type) => type !== "null") : [];
  return types.length === 1 ? { ...merged, type: types[0] } : merged;
}

export const shown = (value: JsonValue): string => (typeof value === "string" ? value : JSON.stringify(value));

/** Past 53 bits, the page would send another integer than the one that was entered. */
export function isTooLarge(value: JsonValue | undefined): boolean {
  if (typeof value === "number") return Number.isInteger(value) && !Number.isSafeInteger(value);
  return typeof value === "object" && value !== null && Object.values(value).some(isTooLarge);
}

/** The value that the entered text stands for, or `undefined` if it stands for none of the field's kind. */
export function valueOf(field: Field, text: string): JsonValue | undefined {
  if (field.kind === "text") return text;
  const value = parse(text);
  if (field.kind === "integer") return Number.isInteger(value) ? value : undefined;
  if (field.kind === "number") return typeof value === "number" ? value : undefined;
  return value;
}

/** Adds a field for each saved argument that the schema does not list, so that saving again keeps it. */
export function withUnlisted(fields: Field[], saved: JsonValue): Field[] {
  const unlisted = Object.keys(asObject(saved)).filter((name) => fields.every((field) => field.name !== name));
  const field = (name: string): Field => ({
    name,
    description: "",
    required: false,
    kind: "json",
    choices: [],
    example: "",
  });
  return [...fields, ...unlisted.map(field)];
}

/** What each field shows for arguments that were saved earlier. */
export function textsOf(fields: Field[], saved: JsonValue): string[] {
  const values = new Map(Object.entries(asObject(saved)));
  return fields.map(({ name, kind }) => {
    const value = values.get(name);
    return value === undefined ? "" : kind === "text" ? shown(value) : JSON.stringify(value);
  });
}

/** An optional field that was left empty is not sent. */
export function argumentsOf(fields: Field[], texts: string[]): JsonValue {
  return Object.fromEntries(
    fields.flatMap((field, index) => {
      const text = texts[index] ?? "";
      const value = text === "" && !field.required ? undefined : valueOf(field, text);
      return value === undefined ? [] : [[field.name, value]];
    }),
  );
}
