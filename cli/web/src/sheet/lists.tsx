// Fields that hold several things: words, or entries with fields of their own.

import { useContext } from "preact/hooks";
import type { Entry, Field, Item, Sheet } from "../protocol";
import { useAppState } from "../state";
import { Action, Button } from "../ui/Button";
import { Dialog, Gone, openDialog, useClose } from "../ui/Dialog";
import { classes } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { editField, ItemAdder, ItemDialog, Renamer } from "./editors";
import { Fields, IsEditing, isBlank, Label } from "./Fields";
import { RevealButton, SecrecyMark } from "./Secrecy";
import { Drawn, inBrief, isLong } from "./tracks";

// With more than this beside its name, an entry is too long to be a chip.
const LONGEST_BRIEF = 16;

export const areChips = ({ entries }: Field) =>
  entries.every((entry) => !entry.isPanel && !entry.clock && entry.brief.length <= LONGEST_BRIEF);

export function List({ field, isNamed }: { field: Field; isNamed?: boolean }) {
  const { items, entries } = field;
  if (areChips(field)) {
    return (
      <div class="field list-line">
        <Label field={field} isNamed={isNamed} />
        {items.map((item, place) => (
          <ItemChip key={place} item={item} over={field.label} />
        ))}
        {entries.map((entry) => (
          <EntryChip key={entry.id} entry={entry} />
        ))}
        <Adder field={field} />
      </div>
    );
  }
  return (
    <div class="field">
      {isNamed ? (
        <Label field={field} isNamed />
      ) : (
        <div class="list-head">
          <Label field={field} />
          <Adder field={field} />
        </div>
      )}
      <div class={classes(entries.some((entry) => entry.isPanel) && "entry-panels")}>
        {entries.map((entry) =>
          entry.isPanel ? <EntryPanel key={entry.id} entry={entry} /> : <EntryLine key={entry.id} entry={entry} />,
        )}
      </div>
    </div>
  );
}

export function Adder({ field, children }: { field: Field; children?: string }) {
  const { id, label, adds, control } = field;
  if (!adds && !control) return null;
  const hint = field.look === "entries" ? "Its name" : "Write one here";
  const open = () =>
    adds
      ? openDialog(<ItemAdder field={id} label={label} control={adds} about={field.about} hint={hint} />)
      : editField(field);
  return (
    <button type="button" class="adder" aria-label={`Add to ${label}`} title={field.about || undefined} onClick={open}>
      <Icon name="plus" />
      {children}
    </button>
  );
}

function EntryLine({ entry }: { entry: Entry }) {
  return (
    <div class="entry-line">
      <button type="button" class="entry-name" onClick={() => openEntry(entry)}>
        {entry.name} <SecrecyMark secrecy={entry.secrecy} />
        {entry.brief && <small>{entry.brief}</small>}
      </button>
      {entry.clock && <Drawn field={entry.clock} name={entry.name} />}
    </div>
  );
}

/** What is blank, off or zero is left for the entry's dialog, unless the sheet is being edited. */
function EntryPanel({ entry }: { entry: Entry }) {
  const isEditing = useContext(IsEditing);
  const isWritten = (field: Field) =>
    ["figure", "switch"].includes(field.look) ? Boolean(field.value) : !isBlank(field);
  const fields = allFields(entry).filter((field) => isEditing || isWritten(field));
  const words = fields.filter((field) => field.control?.type === "choice" && field.look === "text" && !isEditing);
  return (
    <div class={classes("entry-panel", isEditing && "editing")}>
      <button type="button" class="entry-name" onClick={() => openEntry(entry)}>
        <b>{entry.name}</b> <SecrecyMark secrecy={entry.secrecy} />
        <small>{words.map((field) => field.text).join(" · ")}</small>
      </button>
      <Fields fields={fields.filter((field) => !words.includes(field))} />
    </div>
  );
}

const allFields = ({ clock, fields }: Entry) => {
  const firstTrack = fields.findIndex((field) => field.look === clock?.look);
  const place = Math.max(firstTrack, 0);
  return clock ? [...fields.slice(0, place), clock, ...fields.slice(place)] : fields;
};

export function ItemChip({ item, over }: { item: Item; over: string }) {
  return item.remove || item.about ? (
    <button type="button" class="tag" onClick={() => openDialog(<ItemDialog item={item} over={over} />)}>
      {item.label}
    </button>
  ) : (
    <span class="tag">{item.label}</span>
  );
}

export function EntryChip({ entry }: { entry: Entry }) {
  // Where the whole is too long, a number at its start is still worth having, as in "limit 3, ...".
  const brief = entry.brief.length <= LONGEST_BRIEF ? entry.brief : entry.brief.match(/^[^,]{1,12} \d+(?=, )/)?.[0];
  return (
    <button type="button" class="tag" onClick={() => openEntry(entry)}>
      {entry.name} <SecrecyMark secrecy={entry.secrecy} />
      {entry.clock && Boolean(entry.clock.value) && <b>{inBrief(entry.clock)}</b>} {brief && <small>{brief}</small>}
    </button>
  );
}

const openEntry = (entry: Entry) => openDialog(<EntryDialog id={entry.id} />);

const withInnerFields = (fields: Field[]): Field[] =>
  fields.flatMap((field) => [field, ...withInnerFields(field.entries.flatMap((entry) => entry.fields))]);

export const fieldsOf = (sheet: Sheet) => sheet.sections.flatMap((section) => section.fields);

function EntryDialog({ id }: { id: string }) {
  const isIt = (entry: Entry) => entry.id === id;
  const list = withInnerFields(useAppState().sheets.flatMap(fieldsOf)).find(({ entries }) => entries.some(isIt));
  const entry = list?.entries.find(isIt);
  const close = useClose();
  if (!entry) return <Gone />;
  const footer = (entry.remove || entry.secrecy?.toggle) && (
    <div class="small-buttons">
      <RevealButton secrecy={entry.secrecy} name={entry.name} />
      {entry.remove && (
        <>
          <Button look="quiet" icon="edit" onClick={() => openDialog(<Renamer id={id} name={entry.name} />)}>
            Rename
          </Button>
          <Action look="danger" method="removeItem" params={{ item: entry.remove }} onDone={close}>
            Remove
          </Action>
        </>
      )}
    </div>
  );
  return (
    <Dialog title={entry.name} over={entry.secrecy?.hidden ? entry.secrecy.label : list?.label} footer={footer}>
      {entry.about && <p class="prose">{entry.about}</p>}
      {/* A long track's own name would be that of its marks, and not of its boxes. */}
      <Fields fields={allFields(entry)} heading={entry.clock && isLong(entry.clock) ? entry.clock.label : undefined} />
    </Dialog>
  );
}
