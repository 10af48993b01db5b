import { useContext, useState } from "preact/hooks";
import { act } from "../connection/actions";
import { Chip, plainChoice } from "../controls/Chip";
import { startMove } from "../move/MoveDialog";
import { MoveButtons } from "../move/MoveList";
import type { Section, Sheet } from "../protocol";
import { useAppState } from "../state";
import { Action, Button } from "../ui/Button";
import { openDialog } from "../ui/Dialog";
import { classes } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { Panel } from "../ui/parts";
import { Abilities } from "./Abilities";
import { Contents } from "./Contents";
import { editField, Renamer } from "./editors";
import { Fields, IsEditing } from "./Fields";
import { fieldsOf, ItemChip } from "./lists";
import { movesAtHand } from "./movesAtHand";
import { RevealButton, SecrecyMark } from "./Secrecy";

export function SheetPage({ sheet, onBack }: { sheet: Sheet; onBack?: () => void }) {
  const { game } = useAppState();
  const [isEditing, setEditing] = useState(false);
  const sections = sheet.sections.filter(({ fields }) => isEditing || fields.some((field) => !field.isForEditing));
  const hasStats = sections.map(({ fields }) => fields.some((field) => field.starts.length));
  // The moves follow the first run of sections that start them.
  const lastWithStats = hasStats.findIndex((has, place) => has && !hasStats[place + 1]);
  const moves = movesAtHand(game?.moves.filter((move) => sheet.moves.includes(move.id)) ?? [], sheet);
  const panels = sections.map((section) => <SectionView key={section.title} section={section} />);
  if (moves.length && !isEditing) {
    panels.splice(
      sheet.isExtra ? panels.length : lastWithStats + 1,
      0,
      <Panel key="moves" title="Moves" class={classes(lastWithStats < 0 && !sheet.isExtra && "broad")}>
        <MoveButtons moves={moves} actor={sheet.id} />
      </Panel>,
    );
  }
  return (
    <IsEditing.Provider value={isEditing}>
      <div class="sheet-head">
        {onBack && <Button look="quiet" icon="back" label="Back" onClick={onBack} />}
        <h2>
          {sheet.name} <SecrecyMark secrecy={sheet.secrecy} />
          <small>{sheet.subtitle || sheet.kind}</small>
        </h2>
        {(isEditing || sheet.secrecy?.hidden) && <RevealButton secrecy={sheet.secrecy} name={sheet.name} />}
        {sheet.mine && (
          <Button
            look={isEditing ? "primary" : "quiet"}
            icon={isEditing ? "check" : "edit"}
            onClick={() => setEditing(!isEditing)}
          >
            {isEditing ? "Done" : "Edit"}
          </Button>
        )}
      </div>
      {sheet.about && <p class="prose sheet-about">{sheet.about}</p>}
      {!isEditing && isUnfilled(sheet) && <p class="about sheet-about">Tap Edit to fill in the numbers.</p>}
      {isEditing && <Keeping sheet={sheet} />}
      {sheet.lasting.length > 0 && (
        <div class="lasting">
          {sheet.lasting.map((item, place) => (
            <ItemChip key={place} item={item} over="For now" />
          ))}
        </div>
      )}
      <Contents />
      <div class="columns">
        {sheet.clock && <Fields fields={[sheet.clock]} />}
        {panels}
        <Abilities sheet={sheet} />
      </div>
    </IsEditing.Provider>
  );
}

const FEWEST_STATS = 3;

/** In a game with no creation steps, every stat starts alike, and a tap on one would only roll it. */
function isUnfilled(sheet: Sheet): boolean {
  const stats = fieldsOf(sheet).filter(({ starts, control, look }) => starts.length && control && look !== "boxes");
  return !sheet.subtitle && stats.length >= FEWEST_STATS && stats.every(({ value }) => value === stats[0]?.value);
}

function SectionView({ section: { title, fields } }: { section: Section }) {
  const isEditing = useContext(IsEditing);
  // A number that is named after its section belongs in the heading.
  const own = fields.find(
    (field) => ["stat", "figure"].includes(field.look) && field.label.toLowerCase() === title.toLowerCase(),
  );
  const rolls = own && own.starts.length > 0 && !isEditing;
  const aside = own && (
    <button
      type="button"
      class={classes("heading-figure", rolls && "rolls")}
      aria-label={`${own.label} ${own.text}`}
      onClick={() => (rolls ? startMove(own.starts) : editField(own))}
    >
      {rolls && <Icon name="die" />}
      {own.text}
    </button>
  );
  return (
    <Panel
      title={title}
      aside={aside}
      class={classes(fields.some((field) => field.entries.some((entry) => entry.isPanel)) && "broad")}
    >
      <Fields fields={fields.filter((field) => field !== own)} heading={title} />
    </Panel>
  );
}

/** Its name, who plays it, and its end. */
function Keeping({ sheet }: { sheet: Sheet }) {
  const { board } = useAppState();
  return (
    <div class="keeping">
      <p class="about">Tap anything to change it. Every change is in the log, and can be undone.</p>
      {board?.invite && board.holders.length > 1 && !sheet.clock && (
        <fieldset class="chips" aria-label="Played by">
          <span class="group-name">Played by</span>
          {board.holders.map(({ value, label }) => (
            <Chip
              key={value}
              choice={plainChoice(value, label)}
              isChosen={value === sheet.holder}
              onClick={() => act("assign", { sheet: sheet.id, holder: value })}
            />
          ))}
        </fieldset>
      )}
      <div class="small-buttons">
        <Button onClick={() => openDialog(<Renamer id={sheet.id} name={sheet.name} />)}>Rename</Button>
        {board && (
          <Action look="danger" method="retire" params={{ sheet: sheet.id }}>
            Remove from the table
          </Action>
        )}
      </div>
    </div>
  );
}
