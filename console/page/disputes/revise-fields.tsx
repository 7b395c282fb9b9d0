import type { ReactNode } from "react";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { Failure } from "../../../schemas/error.ts";
import { Button, Field } from "../components/index.ts";
import {
  checkOf,
  fieldsOf,
  hasForm,
  inFormWords,
  KEYED_CHECKS,
  type FormField,
} from "./criterion-forms.ts";
import type { Drafting } from "./draft.ts";

interface Props {
  criterion: Criterion;
  drafting: Drafting;
}

/** A form for the criterion, or its YAML if it has no form or the person asks for that. */
export function ReviseFields({ criterion, drafting }: Props): ReactNode {
  const { draft, value, isTyped, edit, setValue } = drafting;
  if (isTyped || !hasForm(criterion)) {
    return (
      <>
        <Field
          label="The criterion, as YAML"
          hint="It replaces the whole criterion. A setting that you leave out returns to its default."
        >
          <textarea
            className="mono decision-yaml"
            spellCheck={false}
            value={value}
            onChange={({ target }) => setValue(target.value)}
          />
        </Field>
        {hasForm(criterion) && (
          <Button onClick={() => setValue(undefined)}>Drop this YAML, and use the form</Button>
        )}
      </>
    );
  }
  const entries = draft.forms?.[criterion.id] ?? {};
  const enter = (name: string, entry: string | boolean): void =>
    edit({ forms: { ...draft.forms, [criterion.id]: { ...entries, [name]: entry } } });
  return (
    <>
      {criterion.check in KEYED_CHECKS && (
        <Field label="An answer passes if">
          <select
            value={checkOf(criterion, entries)}
            onChange={({ target }) => enter("check", target.value)}
          >
            {Object.entries(KEYED_CHECKS).map(([check, meaning]) => (
              <option key={check} value={check}>
                {meaning}
              </option>
            ))}
          </select>
        </Field>
      )}
      {fieldsOf(criterion, entries).map((field) => (
        <Setting
          key={field.name}
          field={field}
          entry={entries[field.name] ?? field.saved}
          onEnter={(entry) => enter(field.name, entry)}
        />
      ))}
      <Button onClick={() => setValue(value)}>Edit every setting as YAML</Button>
    </>
  );
}

/** A refusal of the criterion, in the words of the form if that is what the person sees. */
export function asEntered(failure: Failure, { draft, criterion, isTyped }: Drafting): Failure {
  if (draft.action !== "revise" || isTyped || !criterion || !hasForm(criterion)) return failure;
  return inFormWords(failure, fieldsOf(criterion, draft.forms?.[criterion.id] ?? {}));
}

interface SettingProps {
  field: FormField;
  entry: string | boolean;
  onEnter: (entry: string | boolean) => void;
}

function Setting({ field: { kind, label, hint, fits }, entry, onEnter }: SettingProps): ReactNode {
  if (typeof entry === "boolean") {
    return (
      <label className="decision-switch">
        <input type="checkbox" checked={entry} onChange={({ target }) => onEnter(target.checked)} />
        {label}
      </label>
    );
  }
  const typed = { value: entry, disabled: !fits, spellCheck: false };
  return (
    <Field label={label} hint={fits ? hint : "This one can be changed only as YAML."}>
      {kind === "number" ? (
        <input inputMode="decimal" {...typed} onChange={({ target }) => onEnter(target.value)} />
      ) : (
        <textarea
          className="mono decision-short"
          rows={entry.split("\n").length}
          {...typed}
          onChange={({ target }) => onEnter(target.value)}
        />
      )}
    </Field>
  );
}
