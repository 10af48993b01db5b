import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { act } from "../connection/actions";
import { startMove } from "../move/MoveDialog";
import type { Field } from "../protocol";
import { classes, grouped } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { isRepeat } from "../ui/taps";
import { editField } from "./editors";
import { Adder, areChips, List } from "./lists";
import { RevealButton, SecrecyMark } from "./Secrecy";
import { Drawn, Track } from "./tracks";

/** While a sheet is being edited, a tap on a stat changes it, and starts no move. */
export const IsEditing = createContext(false);

/** `heading` is what stands over them, which a field of the same name need not repeat. */
export function Fields({ fields, heading }: { fields: Field[]; heading?: string }) {
  const isEditing = useContext(IsEditing);
  const shown = fields.filter((field) => isEditing || !field.isForEditing);
  const isNamed = (field: Field) => field.label.toLowerCase() === heading?.toLowerCase();
  // A long list has its button beside its label, if it has a label.
  const unfilled = shown.filter((field) => isBlank(field) || (isNamed(field) && !areChips(field)));
  const runs = grouped(
    shown.filter((field) => !isBlank(field)),
    shapeOf,
  );
  return (
    <div class="fields">
      {runs.map(([shape, members]) => (
        <div key={shape} class={`run run-${shape}`}>
          {members.map((field) => (
            <FieldView key={field.id} field={field} isNamed={isNamed(field)} />
          ))}
        </div>
      ))}
      <div class="blanks">
        {unfilled.map((field) => (
          <Adder key={field.id} field={field}>
            {field.label}
          </Adder>
        ))}
      </div>
    </div>
  );
}

/** Fields of one shape are set together, where the first of them stands. */
function shapeOf({ look }: Field): string {
  if (look === "stat" || look === "figure") return "tiles";
  if (look === "dots" || look === "boxes" || look === "clock") return "tracks";
  return look === "switch" ? "ticks" : "lines";
}

/** A blank takes no line of its own: there is only a small button to fill it in. */
export const isBlank = ({ look, text, items, entries, isUnused }: Field) =>
  look === "items" || look === "entries" ? !items.length && !entries.length : look === "text" ? !text : isUnused;

export function Label({ field, isNamed }: { field: Field; isNamed?: boolean }) {
  return (
    <span class={isNamed && !field.secrecy?.hidden ? "unseen" : "field-label"}>
      {field.label} <SecrecyMark secrecy={field.secrecy} />
    </span>
  );
}

function FieldView({ field, isNamed }: { field: Field; isNamed: boolean }) {
  const isEditing = useContext(IsEditing);
  const isUnset = field.value === null && field.control !== null;
  const rolls = field.starts.length > 0 && !isEditing && !isUnset;
  const tap = () => (rolls ? startMove(field.starts) : editField(field));
  const title = field.about || undefined;
  switch (field.look) {
    case "dots":
    case "boxes":
    case "clock":
      return rolls && field.look === "dots" ? (
        <button type="button" class="field rated rolls" title={title} onClick={tap}>
          <Label field={field} />
          <Track field={field} isFixed />
        </button>
      ) : (
        <div
          class={classes(
            "field drawn",
            (field.look === "clock" || (field.size ?? 0) <= 4) && "half",
            field.look !== "clock" && !isNamed && [5, 6, 7, 8].includes(field.size ?? 0) && "beside",
          )}
          title={title}
        >
          {rolls ? (
            <button type="button" class="link" onClick={tap}>
              <Label field={field} />
            </button>
          ) : (
            <Label field={field} isNamed={isNamed} />
          )}
          <Drawn field={field} />
          {field.secrecy?.hidden && <RevealButton secrecy={field.secrecy} name={field.label} />}
        </div>
      );
    case "stat":
    case "figure":
      return (
        <button
          type="button"
          class={classes("field tile", rolls && "rolls", !rolls && !field.control && "fixed")}
          title={title}
          onClick={tap}
        >
          <Label field={field} /> <b key={field.text}>{field.text || "–"}</b>
        </button>
      );
    case "switch":
      return (
        // biome-ignore lint/a11y/useSemanticElements: it shows what the hub has saved, not what was last tapped.
        <button
          type="button"
          role="checkbox"
          class="field tick-box"
          title={title}
          aria-checked={field.value === true}
          disabled={!field.control}
          onClick={(event) =>
            isRepeat(event) || act("set", { field: field.id, value: field.value !== true, was: field.value })
          }
        >
          <i class="tick">
            <Icon name="check" />
          </i>
          <Label field={field} />
        </button>
      );
    case "text":
      return (
        <button type="button" class="field written" title={title} onClick={tap}>
          <Label field={field} isNamed={isNamed} /> <span class="words">{field.text}</span>
        </button>
      );
    case "items":
    case "entries":
      return <List field={field} isNamed={isNamed} />;
    case "group":
      return field.fields.length ? (
        <div class="field whole">
          <Label field={field} isNamed={isNamed} />
          <Fields fields={field.fields} />
        </div>
      ) : null;
  }
}
