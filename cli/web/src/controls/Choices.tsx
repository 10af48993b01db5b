import { useState } from "preact/hooks";
import type { Choice, ChoiceControl, Value } from "../protocol";
import { classes, grouped, toggled } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { Chip, plainChoice } from "./Chip";
import { type ControlProps, TextBox } from "./simple";

// A longer label than this is a sentence, and gets a line to itself.
const LONGEST_CHIP = 28;
const MOST_WITHOUT_SEARCH = 24;
// A few short words fit one row of a phone, as a scale.
const MOST_ON_A_SCALE = 6;
const LONGEST_SCALE = 32;

export const chosenIn = (value: Value) => (value === null || value === "" ? [] : [value].flat().map(String));

interface Props extends ControlProps<Value> {
  control: ChoiceControl;
  /** Gives each choice a line, with what it means, if any of them says. */
  isRoomy?: boolean;
}

export function Choices({ label, value, onChange, control, isRoomy }: Props) {
  const [typed, setTyped] = useState("");
  const [search, setSearch] = useState("");
  const [isNaming, setNaming] = useState(false);
  const { many, most, fewest, other } = control;
  const namesIn = (text: string) => (many ? text.split(",") : [text]).map((name) => name.trim()).filter(Boolean);
  const isTyped = (each: string) => namesIn(typed).includes(each);
  const chosen = chosenIn(value);
  const tapped = chosen.filter((each) => !isTyped(each));
  const named = tapped.filter((each) => !control.choices.some((choice) => choice.value === each));
  const choices = [...control.choices, ...named.map((name) => plainChoice(name))];
  const areSentences = choices.length > 0 && choices.every((each) => / .*[.?!]$/.test(each.label));
  const isList = choices.some((each) => each.label.length > LONGEST_CHIP || (isRoomy && each.about)) || areSentences;
  const isFull = many && most !== null && chosen.length >= most;
  const shown = choices.filter((each) => each.label.toLowerCase().includes(search.trim().toLowerCase()));

  const choose = (choice: string | null) => {
    if (!many) setTyped("");
    onChange(many && choice !== null ? toggled(chosen, choice) : choice);
  };
  const type = (text: string) => {
    setTyped(text);
    onChange(many ? [...new Set([...tapped, ...namesIn(text)])] : text.trim() || null);
  };
  const chip = (choice: Choice) => (
    <Chip
      key={choice.value}
      choice={choice}
      isChosen={chosen.includes(choice.value)}
      isDisabled={isFull && !chosen.includes(choice.value)}
      isLine={isList}
      onClick={() => choose(choice.value)}
    />
  );
  const none = !many && !fewest && (
    <Chip
      choice={plainChoice("", control.none || "None")}
      isChosen={value === null}
      isLine={isList}
      onClick={() => choose(null)}
    />
  );
  const isLong = control.choices.length > MOST_WITHOUT_SEARCH;
  // The box for a new name stays out of the way until it is wanted.
  const showsBox = other && (isNaming || !control.choices.length);
  const namer = other && !showsBox && (
    <button
      type="button"
      class="chip other"
      aria-label={other}
      onClick={() => {
        setNaming(true);
        // What a search did not find is likely to be the new name.
        if (search) type(search);
      }}
    >
      <Icon name="plus" /> New
    </button>
  );
  const box = showsBox && (
    <TextBox
      label={other}
      placeholder={other}
      value={typed}
      onChange={type}
      isFirst={!choices.length}
      takesFocus={isNaming}
      // In a list, Enter finishes one name and makes room for the next.
      onEnter={many && typed.trim() ? () => setTyped("") : undefined}
    />
  );
  const isScale =
    !many &&
    !other &&
    !none &&
    choices.length > 1 &&
    choices.length <= MOST_ON_A_SCALE &&
    choices.every((each) => !each.badge && !each.group) &&
    choices.map((each) => each.label).join("").length <= LONGEST_SCALE;
  // A phone cannot hover over a chip to see what it means.
  const meaning = !many && !isList && !isScale && choices.find((each) => each.value === value)?.about;
  const groups = grouped(shown, (each) => each.group);
  return (
    <fieldset class={classes("choices", many && "many")} aria-label={label}>
      {isLong && <TextBox label="Search" placeholder="Search" value={search} onChange={setSearch} onEnter={() => {}} />}
      {isLong && (namer || box)}
      {groups.map(([group, members], place) => (
        <div key={group} class={isList ? "lines" : classes("chips", isScale && "scale")}>
          {group && groups.length > 1 && <span class="group-name">{group}</span>}
          {members.map(chip)}
          {place === groups.length - 1 && none}
          {place === groups.length - 1 && !isLong && namer}
        </div>
      ))}
      {!groups.length && none && <div class="chips">{none}</div>}
      {!isLong && box}
      {meaning && <p class="about">{meaning}</p>}
    </fieldset>
  );
}
