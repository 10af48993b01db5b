import { useState } from "preact/hooks";
import type { Input, NumberControl, Value } from "../protocol";
import { classes } from "../ui/helpers";
import { Icon } from "../ui/Icon";
import { HouseMark, Prompt } from "../ui/parts";
import { AnyControl } from "./AnyControl";
import { Switch } from "./simple";

const MOST_ALWAYS_SHOWN = 6;
const MOST_NUMBERS_IN_A_ROW = 3;

const hasFewNumbers = ({ low, high }: NumberControl) =>
  low !== null && high !== null && high - low < MOST_NUMBERS_IN_A_ROW;

interface Props {
  input: Input;
  value: Value;
  onChange: (value: Value) => void;
  isRoomy?: boolean;
}

/** One thing that can be set: its words, what it costs, and its control. */
export function InputRow({ input, value, onChange, isRoomy }: Props) {
  const { control, editable } = input;
  // A long list that was answered before it was seen, as by a tap on a stat, starts folded.
  const [isFolded, setFolded] = useState(
    control.type === "choice" && !control.many && control.choices.length > MOST_ALWAYS_SHOWN && !input.missing,
  );
  // The hub tidies text, and answers late. Neither may change what is under the cursor.
  const [typed, setTyped] = useState<Value>(null);
  // An optional rule goes by its title, over what it does.
  const isRule = input.place === "option" || input.place === "late";
  const label = isRule ? input.label : input.prompt || input.label;
  const hint = control.type === "text" && input.isUsual ? input.text : "";
  const words = (
    <>
      <span class="prompt">
        <HouseMark from={input.house} />
        <Prompt text={label} />
      </span>{" "}
      {isRule && input.prompt && <span class="about">{input.prompt} </span>}
      {input.cost && <span class="cost">{input.cost}</span>}
    </>
  );
  if (control.type === "switch" && editable) {
    return (
      <div class={classes("input", input.house && "house", isRule && "rule")}>
        <Switch label={label} value={value === true} onChange={onChange}>
          {words}
        </Switch>
      </div>
    );
  }
  if (!editable) {
    return (
      <div class="input inline">
        <span>
          <span class="prompt">
            <Prompt text={label} />
          </span>{" "}
          {input.decider && <span class="cost">{input.decider} decides</span>}
        </span>
        <b class="answer" key={input.text}>
          {input.text || "…"}
        </b>
      </div>
    );
  }
  if (isFolded) {
    return (
      <button type="button" class="input inline" aria-expanded={false} onClick={() => setFolded(false)}>
        <span>{words}</span>
        <b class="answer">
          {input.text} <Icon name="down" />
        </b>
      </button>
    );
  }
  return (
    <div
      class={classes(
        "input",
        control.type === "number" && "inline",
        input.missing && value === input.value && "missing",
      )}
      onFocusOut={() => setTyped(null)}
    >
      <span>{words}</span>
      <AnyControl
        control={control}
        label={label}
        value={typed ?? (hint ? "" : value)}
        placeholder={hint}
        isRoomy={control.type === "number" ? hasFewNumbers(control) : isRoomy}
        onChange={(given) => {
          if (control.type === "text") setTyped(given);
          onChange(given);
        }}
      />
    </div>
  );
}
