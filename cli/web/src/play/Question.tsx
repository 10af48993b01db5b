import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { AnyControl, isComplete } from "../controls/AnyControl";
import { chosenIn } from "../controls/Choices";
import type { Control, Input, Value } from "../protocol";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Prompt } from "../ui/parts";
import { useArrival } from "./useArrival";

interface Props {
  id: number;
  input: Input;
  /** Takes the answer in place of the table. */
  onAnswer?: (value: Value) => void;
}

/** Give it the question's id as its key, so that each question starts afresh. */
export function Question({ id, input, onAnswer }: Props) {
  const { control } = input;
  // Usual words are only a stand-in, such as "a friend", so they are not put in the way of the real ones.
  const hint = control.type === "text" && input.isUsual ? input.text : "";
  const blank = control.type === "choice" && control.many ? [] : null;
  const [value, setValue] = useState<Value>(hint ? "" : (input.value ?? blank));
  // With no usual answer, not even "none" is chosen until it is tapped.
  const [isBlank, setBlank] = useState(input.missing && control.type === "choice" && !control.many);
  const [act, isBusy] = useAction();
  const [form, isNew] = useArrival(id, Boolean(onAnswer));
  const isDeaf = isNew || isBusy;
  const answer = (given: Value) =>
    isDeaf || (onAnswer ? onAnswer(given) : act("answer", { question: id, value: given }));
  const isReady = !isBlank && isComplete(control, value);
  const label = input.prompt || input.label;
  return (
    <form
      ref={form}
      class="question"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) answer(control.type === "text" ? value || hint : value);
      }}
    >
      <p class="prompt" tabIndex={-1} data-arrival>
        <Prompt text={label} />
      </p>
      {input.cost && <p class="cost">{input.cost}</p>}
      {input.secret && (
        <p class="secret">
          <Icon name="hidden" /> Your answer is secret.
        </p>
      )}
      {control.type === "switch" ? (
        <div class="buttons even">
          {[false, true].map((each) => (
            <Button
              key={each}
              look={each === input.value ? "primary" : "plain"}
              isDisabled={isDeaf}
              onClick={() => answer(each)}
            >
              {each ? "Yes" : "No"}
            </Button>
          ))}
        </div>
      ) : (
        <>
          <AnyControl
            label={label}
            control={control}
            value={isBlank ? "" : value}
            onChange={(given) => {
              setBlank(false);
              setValue(given);
            }}
            placeholder={hint}
            isRoomy
            isFirst
          />
          <div class="buttons">
            {control.type === "dice" && !onAnswer && (
              <Button icon="die" isDisabled={isDeaf} onClick={() => answer(null)}>
                Roll for me
              </Button>
            )}
            <Button look="primary" isDisabled={isDeaf || !isReady}>
              {confirmation(control, value || hint)}
            </Button>
          </div>
        </>
      )}
    </form>
  );
}

function confirmation(control: Control, value: Value): string {
  if (control.type === "text" && !value) return "Leave it blank";
  if (control.type !== "choice" || !control.many) return "Confirm";
  const count = chosenIn(value).length;
  if (count && count < control.fewest) return `Choose ${control.fewest - count} more`;
  return (!count && !control.fewest && control.none) || "Confirm";
}
