import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { Stepper, TextBox } from "../controls/simple";
import { update } from "../state";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { classes, figure } from "../ui/helpers";
import { RollView } from "./Dice";
import type { RulingProps } from "./Ruling";

export const Reason = (props: { value: string; onChange: (text: string) => void }) => (
  <TextBox label="The reason, for the log" placeholder="Why? It goes in the log. (Optional)" {...props} />
);

export function Overrule({ ruling: { roll, results, total }, target }: RulingProps) {
  const [result, setResult] = useState<string | number | null>(results.length ? null : total);
  const [because, setBecause] = useState("");
  const [act, isBusy] = useAction();
  const isChanged = result !== null && (results.length > 0 || result !== total);
  const areRows = results.some(({ value }) => typeof value === "number");
  const submit = async () => {
    if (isChanged && (await act("overrule", { ...target, result, because }))) update({ dialogs: [] });
  };
  const named = results.find(({ value }) => value === result)?.label ?? figure(Number(result));
  const footer = (
    <Button look="primary" isDisabled={isBusy || !isChanged}>
      {isChanged && !areRows ? `Make it: ${named}` : "Overrule"}
    </Button>
  );
  return (
    <Dialog title="Overrule the roll" onSubmit={submit} footer={footer}>
      {roll && <RollView roll={roll} />}
      <p class="prompt">What should it have been? Whatever came after it is played again.</p>
      {results.length ? (
        <div class={classes("results", areRows && "rows")}>
          {results.map(({ value, label, tone, isNow }) => (
            <button
              key={value}
              type="button"
              class={`tone-${tone}`}
              aria-pressed={value === result}
              disabled={isNow}
              onClick={() => setResult(value)}
            >
              {label} {isNow && <small>as it stands</small>}
            </button>
          ))}
        </div>
      ) : (
        <div class="editor">
          <Stepper
            label="Total"
            control={{ type: "number", low: null, high: null, signed: false }}
            value={typeof result === "number" ? result : null}
            onChange={setResult}
          />
        </div>
      )}
      <Reason value={because} onChange={setBecause} />
    </Dialog>
  );
}
