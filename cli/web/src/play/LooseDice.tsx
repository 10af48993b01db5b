import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { Stepper, TextBox } from "../controls/simple";
import { Button } from "../ui/Button";
import { Dialog, useClose } from "../ui/Dialog";
import { grouped } from "../ui/helpers";
import { Fold } from "../ui/parts";

const KITE = "20,1 38,19 35,27 20,39 5,27 2,19";
const OUTLINES: Record<string, string> = {
  d4: "20,1 39,36 1,36",
  d6: "4,4 36,4 36,36 4,36",
  d8: "20,1 39,20 20,39 1,20",
  d10: KITE,
  d12: "20,1 39,15 32,38 8,38 1,15",
  d20: "20,1 37,10 37,30 20,39 3,30 3,10",
  d100: KITE,
};
const MOST_IN_HAND = 20;

const Shape = ({ die }: { die: string }) => (
  <svg class="die-shape" viewBox="0 0 40 40" aria-hidden="true">
    <polygon points={OUTLINES[die]} />
    <text x="20" y={die === "d4" ? 31 : 24}>
      {die}
    </text>
  </svg>
);

function written(hand: string[], bonus: number): string {
  const dice = grouped(hand, (die) => die).map(([die, alike]) => `${alike.length}${die}`);
  return dice.length && bonus ? `${dice.join(" + ")} ${bonus < 0 ? "−" : "+"} ${Math.abs(bonus)}` : dice.join(" + ");
}

/** Dice that belong to no move. */
export function LooseDice() {
  const [hand, setHand] = useState<string[]>([]);
  const [bonus, setBonus] = useState(0);
  const [typed, setTyped] = useState("");
  const [act, isBusy] = useAction();
  const close = useClose();
  const dice = typed.trim() || written(hand, bonus);
  // Only one of the two can be rolled, so whichever was touched last stands.
  const hold = (held: string[]) => {
    setHand(held.slice(0, MOST_IN_HAND));
    setTyped("");
  };
  const type = (text: string) => {
    setTyped(text);
    setHand([]);
    setBonus(0);
  };
  const footer = (
    <Button look="primary" icon="die" isDisabled={isBusy || !dice}>
      Roll {dice}
    </Button>
  );
  return (
    <Dialog title="Roll some dice" footer={footer} onSubmit={async () => (await act("roll", { dice })) && close()}>
      <div class="hand">
        {!hand.length && <p class="empty">Tap dice below to pick them up.</p>}
        {hand.map((die, place) => (
          <button
            key={place}
            type="button"
            aria-label={`Put back a ${die}`}
            onClick={() => hold(hand.filter((_, other) => other !== place))}
          >
            <Shape die={die} />
          </button>
        ))}
      </div>
      <div class="dice-pad">
        {Object.keys(OUTLINES).map((die) => (
          <button key={die} type="button" aria-label={die} onClick={() => hold([...hand, die])}>
            <Shape die={die} />
          </button>
        ))}
      </div>
      <div class="inputs">
        <div class="input inline">
          <span class="prompt">Anything to add?</span>
          <Stepper
            label="Bonus"
            control={{ type: "number", low: null, high: null, signed: true }}
            value={bonus}
            onChange={(given) => {
              setBonus(given ?? 0);
              setTyped("");
            }}
          />
        </div>
        <Fold title="Other dice">
          <TextBox label="Other dice" placeholder="Such as 4dF, or 3d7 + 1" value={typed} onChange={type} takesFocus />
        </Fold>
      </div>
    </Dialog>
  );
}
