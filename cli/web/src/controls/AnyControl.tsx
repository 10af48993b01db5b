import type { Control, NumberControl, Value } from "../protocol";
import { classes, figure, range } from "../ui/helpers";
import { Chip, plainChoice } from "./Chip";
import { Choices, chosenIn } from "./Choices";
import { RealDice } from "./RealDice";
import { type ControlProps, Stepper, Switch, TextBox } from "./simple";

interface Props extends ControlProps<Value> {
  control: Control;
  isRoomy?: boolean;
  isFirst?: boolean;
  placeholder?: string;
}

export function AnyControl({ control, value, isRoomy, isFirst, placeholder, ...props }: Props) {
  switch (control.type) {
    case "switch":
      return <Switch {...props} value={value === true} />;
    case "number":
      if (isRoomy && isShort(control)) return <Numbers {...props} control={control} value={value} />;
      return <Stepper {...props} control={control} value={typeof value === "number" ? value : null} />;
    case "text":
      return (
        <TextBox
          {...props}
          isFirst={isFirst}
          placeholder={placeholder}
          value={typeof value === "string" ? value : ""}
        />
      );
    case "choice":
      return <Choices {...props} control={control} value={value} isRoomy={isRoomy} />;
    case "dice":
      return <RealDice {...props} control={control} value={Array.isArray(value) ? (value as number[]) : []} />;
  }
}

const MOST_NUMBERS = 21;
const MOST_IN_A_ROW = 7;

const isShort = ({ low, high }: NumberControl) => low !== null && high !== null && high - low < MOST_NUMBERS;

/** Each number of a short range is one tap away. */
function Numbers({ label, value, onChange, control }: ControlProps<Value> & { control: NumberControl }) {
  const low = control.low ?? 0;
  const numbers = range((control.high ?? 0) - low + 1).map((place) => low + place);
  return (
    <fieldset class={classes("chips numbers", numbers.length > MOST_IN_A_ROW ? "pad" : "scale")} aria-label={label}>
      {numbers.map((each) => (
        <Chip
          key={each}
          choice={plainChoice(figure(each, control.signed))}
          isChosen={each === value}
          onClick={() => onChange(each)}
        />
      ))}
    </fieldset>
  );
}

/** Whether there is enough to send. Whether it is right is for the hub to say. */
export function isComplete(control: Control, value: Value): boolean {
  switch (control.type) {
    case "choice":
      return chosenIn(value).length >= control.fewest;
    case "dice":
      return Array.isArray(value) && value.filter((face) => face !== null).length === control.count;
    case "number":
      return value !== null;
    default:
      return true;
  }
}
