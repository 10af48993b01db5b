import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { isComplete } from "../controls/AnyControl";
import { RealDice } from "../controls/RealDice";
import type { DiceControl, Handful } from "../protocol";
import { update } from "../state";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { classes, figure, toggled } from "../ui/helpers";
import { DieFace } from "./Dice";
import { Reason } from "./Overrule";
import type { RulingProps } from "./Ruling";

/** Gives each die the place by which the hub knows it. */
function numbered(handfuls: Handful[]) {
  let place = 0;
  return handfuls.map((handful) => ({
    ...handful,
    throws: handful.throws.map((each) => ({ ...each, dice: each.dice.map((die) => ({ ...die, place: place++ })) })),
  }));
}

const named = ({ count, die }: DiceControl) =>
  /^d(\d+|F)$/.test(die) ? `${count}${die}` : `${count} ${die} ${count === 1 ? "die" : "dice"}`;

export function Reroll({ ruling, target }: RulingProps) {
  const handfuls = numbered(ruling.handfuls);
  const main = handfuls.some(({ isMain }) => isMain) ? handfuls.filter(({ isMain }) => isMain) : handfuls.slice(-1);
  const [picked, setPicked] = useState(
    main.flatMap(({ throws }) =>
      throws.flatMap(({ dice, isAgain }) => (isAgain ? [] : dice.map(({ place }) => place))),
    ),
  );
  // How real dice fell, for each throw that has some picked up. It is null while the hub is to throw them.
  const [faces, setFaces] = useState<Record<number, number[]> | null>(null);
  const [because, setBecause] = useState("");
  const [act, isBusy] = useAction();
  const again = handfuls
    .flatMap(({ throws }) => throws)
    .map(({ dice, control }) => ({ dice: dice.filter(({ place }) => picked.includes(place)), control }))
    .filter(({ dice }) => dice.length)
    .map(({ dice, control }) => ({ dice, control: { ...control, count: dice.length } }));
  const isReady =
    picked.length > 0 && (!faces || again.every(({ control }, turn) => isComplete(control, faces[turn] ?? [])));
  const reroll = async () => {
    const dice = again.flatMap((each) => each.dice.map(({ place }) => place));
    const real = faces ? again.flatMap((_, turn) => faces[turn] ?? []) : undefined;
    if (await act("reroll", { ...target, dice, because, faces: real })) update({ dialogs: [] });
  };
  const footer = (
    <div class="buttons">
      <Button isDisabled={!picked.length} onClick={() => setFaces(faces ? null : {})}>
        {faces ? "Back" : "Use my dice"}
      </Button>
      <Button look="primary" icon={faces ? undefined : "die"} isDisabled={isBusy || !isReady}>
        {faces ? "Confirm" : `Reroll ${picked.length} ${picked.length === 1 ? "die" : "dice"}`}
      </Button>
    </div>
  );
  return (
    <Dialog title="Reroll" onSubmit={reroll} footer={footer}>
      {faces ? (
        again.map(({ control }, turn) => (
          <div key={turn} class="handful">
            <p class="prompt">Throw {named(control)}.</p>
            <RealDice
              label={control.die}
              control={control}
              value={faces[turn] ?? []}
              onChange={(given) => setFaces({ ...faces, [turn]: given })}
            />
          </div>
        ))
      ) : (
        <>
          <p class="prompt">Tap a die to pick it up, or to put it back.</p>
          {handfuls.map(({ title, throws }, turn) => (
            <fieldset key={turn} class="handful" aria-label={title}>
              <span class="field-label">{title}</span>
              <div class="dice to-pick">
                {throws
                  .flatMap(({ dice }) => dice)
                  .map(({ place, face, sides, name, opposes }) => (
                    <button
                      key={place}
                      type="button"
                      class={classes(opposes && "opposing")}
                      aria-label={`${figure(face)} ${name}`.trim()}
                      aria-pressed={picked.includes(place)}
                      onClick={() => setPicked(toggled(picked, place))}
                    >
                      <DieFace die={{ face, sides, dropped: false }} />
                      <small>{picked.includes(place) ? "again" : "stays"}</small>
                    </button>
                  ))}
              </div>
            </fieldset>
          ))}
        </>
      )}
      <Reason value={because} onChange={setBecause} />
    </Dialog>
  );
}
