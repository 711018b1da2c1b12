// A step of a check while it is being edited.
import type { CallStep, ToolSummary } from "../engine/types";
import { argumentsOf, fieldsOf, textsOf, withUnlisted, type Field } from "./fields";

export interface Draft {
  tool: string;
  fields: Field[];
  /** What is entered in each field. */
  texts: string[];
  expect: string;
}

export function draftOf(tools: ToolSummary[], name: string, saved?: CallStep): Draft {
  const tool = tools.find((tool) => tool.name === name);
  const fields = withUnlisted(fieldsOf(tool?.input_schema ?? null), saved?.arguments ?? {});
  return {
    tool: name,
    fields,
    texts: textsOf(fields, saved?.arguments ?? {}),
    expect: saved?.expect ?? "",
  };
}

export const stepOf = ({ tool, fields, texts, expect }: Draft): CallStep => ({
  tool,
  arguments: argumentsOf(fields, texts),
  expect: expect || null,
});
