// Every sheet at a glance. The GM's board is built round it, and players have it as "Table".
import type { ComponentChildren } from "preact";
import type { Field, NewSheet, Sheet } from "../protocol";
import { editField } from "../sheet/editors";
import { Label } from "../sheet/Fields";
import { EntryChip, fieldsOf, ItemChip } from "../sheet/lists";
import { RevealButton, SecrecyMark } from "../sheet/Secrecy";
import { ClockFace, Drawn, Track } from "../sheet/tracks";
import { useAppState } from "../state";
import { Button } from "../ui/Button";
import { openDialog } from "../ui/Dialog";
import { classes, grouped } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { Panel } from "../ui/parts";
import { SheetAdder } from "./SheetAdder";

export function Overview({ onOpen, children }: { onOpen: (sheet: string) => void; children?: ComponentChildren }) {
  const { sheets, game } = useAppState();
  const kinds = game?.newSheets ?? [];
  const add = (kind: NewSheet) => () => openDialog(<SheetAdder kind={kind} />);
  const absent = kinds.filter((kind) => !sheets.some((sheet) => sheet.kind === kind.label));
  return (
    <div class="overview">
      {grouped(sheets, (sheet) => sheet.group).map(([group, members]) => {
        const kind = kinds.find((each) => each.label === members[0]?.kind);
        const adder = kind && (
          <Button look="quiet" icon="plus" label={`New ${kind.label.toLowerCase()}`} onClick={add(kind)} />
        );
        const areClocks = members.every((sheet) => sheet.clock?.look === "clock");
        return (
          <Panel
            key={group}
            title={group}
            aside={adder}
            class={classes(members.length > (areClocks ? 3 : 1) && "broad")}
          >
            <div class={areClocks ? "clocks" : "glances"}>
              {members.map((sheet) => (
                <Glance key={sheet.id} sheet={sheet} onOpen={() => onOpen(sheet.id)} />
              ))}
            </div>
          </Panel>
        );
      })}
      {children}
      {absent.length > 0 && (
        <Panel title="Add to the table">
          <div class="small-buttons">
            {absent.map((kind) => (
              <Button key={kind.kind} icon="plus" label={`New ${kind.label.toLowerCase()}`} onClick={add(kind)}>
                {kind.label}
              </Button>
            ))}
          </div>
        </Panel>
      )}
    </div>
  );
}

function Glance({ sheet, onOpen }: { sheet: Sheet; onOpen: () => void }) {
  const seat = useAppState().board?.seats.find((each) => each.sheet === sheet.id);
  const listed = sheet.glance.flatMap((id) => fieldsOf(sheet).find((field) => field.id === id) ?? []);
  // An empty track says nothing, but the first is kept so that there is always something to tap.
  const fields = listed.filter((field, place) => !place || field.value !== 0);
  return (
    <div class={classes("glance", sheet.secrecy?.hidden && "is-hidden")}>
      <button type="button" class="glance-head" onClick={onOpen}>
        <span>
          <b>{sheet.name}</b> <SecrecyMark secrecy={sheet.secrecy} />
          {seat && <Presence isOnline={seat.online} />}
          {sheet.subtitle && <small>{sheet.subtitle}</small>}
        </span>
        {!sheet.clock && <Icon name="next" />}
      </button>
      {sheet.clock && <Drawn field={sheet.clock} name={sheet.name} />}
      <div class="briefs">
        {fields.map((field) => (
          <Brief key={field.id} field={field} owner={sheet.name} />
        ))}
        {sheet.lasting.map((item, place) => (
          <ItemChip key={place} item={item} over="For now" />
        ))}
      </div>
      {sheet.secrecy?.hidden && <RevealButton secrecy={sheet.secrecy} name={sheet.name} />}
    </div>
  );
}

export const Presence = ({ isOnline }: { isOnline: boolean }) => (
  <span
    class={classes("presence", isOnline && "online")}
    role="img"
    aria-label={isOnline ? "Here" : "Away"}
    title={isOnline ? "Here" : "Away"}
  />
);

function Brief({ field, owner }: { field: Field; owner: string }) {
  const { items, entries, look } = field;
  if (look === "items" || look === "entries") {
    return items.length + entries.length ? (
      <div class="brief whole">
        <Label field={field} />
        {items.map((item, place) => (
          <ItemChip key={place} item={item} over={field.label} />
        ))}
        {entries.map((entry) => (
          <EntryChip key={entry.id} entry={entry} />
        ))}
      </div>
    ) : null;
  }
  if (look === "group" || !field.text || field.value === false) return null;
  const isTrack = look === "boxes" || look === "dots";
  return (
    <button
      type="button"
      class={classes("brief", isTrack && "whole tracked")}
      onClick={() => editField({ ...field, label: `${owner}: ${field.label}` })}
    >
      <Label field={field} /> {isTrack && <Track field={field} isFixed />}
      {look === "clock" && <ClockFace field={field} />}
      {!isTrack && look !== "clock" && look !== "switch" && <b key={field.text}>{field.text}</b>}
    </button>
  );
}
