import { useEffect } from "preact/hooks";
import { useAction } from "../connection/actions";
import { call } from "../connection/hub";
import { Chip, plainChoice } from "../controls/Chip";

import type { Input, Start } from "../protocol";
import { state, update, useAppState } from "../state";
import { Button } from "../ui/Button";
import { Dialog, openDialog } from "../ui/Dialog";
import { classes, useIsWide } from "../ui/helpers";
import { Fold } from "../ui/parts";
import { CardById } from "./Card";
import { Inputs } from "./Inputs";
import { Odds } from "./Odds";
import { type Opening, useDraft } from "./useDraft";

const LONGEST_BUTTON = 14;

const MOST_OVER_THE_CARD = 8;

// Someone who throws real dice is offered that even where dice are unlikely.
let usesRealDice = false;

/** Under a short form the card is in sight, and opens with the trigger. */
function isLongForm(inputs: Input[]): boolean {
  const size = ({ control }: Input) => Math.max(3, control.type === "choice" ? control.choices.length : 0);
  return inputs.reduce((sum, each) => sum + size(each), 0) > MOST_OVER_THE_CARD;
}

export const openMove = (opening: Opening) => openDialog(<MoveDialog opening={opening} starts={[]} />);

/** Opens one of the moves that a stat starts, with the others on offer. */
export function startMove(starts: Start[], opening = starts[0]): void {
  if (opening) openDialog(<MoveDialog opening={opening} starts={starts} />);
}

function MoveDialog({ opening, starts }: { opening: Opening; starts: Start[] }) {
  const { game, sheets } = useAppState();
  const move = useDraft(opening);
  const [act, isBusy] = useAction();
  const isWide = useIsWide();
  const { preview, problem } = move;
  const listed = game?.moves.find((each) => each.id === opening.move);
  const card = preview?.card ?? listed?.card;
  const refusal = problem || preview?.refusal;
  const isBlocked = isBusy || !preview || (Boolean(refusal) && !move.isBehind);
  useEffect(
    () => () => {
      // If another move has taken its place, the hub has closed this one already.
      if (!state.dialogs.some((each) => each.content.type === MoveDialog)) call("close", {}).catch(() => {});
    },
    [],
  );

  const play = async (realDice: boolean) => {
    if (listed?.rolls) usesRealDice = realDice;
    if (await act("play", { ...move.draft(), realDice })) update({ dialogs: [], news: null });
  };
  const send = async () => {
    const { answers, actor } = move.draft();
    if (actor && (await act("setUp", { move: opening.move, actor, answers })) === null) update({ dialogs: [] });
  };
  const footer = (
    <>
      {preview && <Odds preview={preview} isBehind={move.isBehind} />}
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
      <div class="buttons">
        {preview?.sendTo && (
          <span class="send">
            <Button icon="people" isDisabled={isBusy} onClick={send}>
              Send to {preview.sendTo}
            </Button>
          </span>
        )}
        {(listed?.rolls || (listed?.mayRoll && usesRealDice) || Boolean(preview?.dice.length)) && (
          <Button isDisabled={isBlocked} onClick={() => play(true)}>
            Use my dice
          </Button>
        )}
        <Button
          look="primary"
          icon={listed?.rolls && preview?.button !== "Play" ? "die" : undefined}
          isDisabled={isBlocked}
          onClick={() => play(false)}
        >
          {(preview ? preview.button.length > LONGEST_BUTTON : listed?.rolls) ? "Roll" : (preview?.button ?? "Play")}
        </Button>
      </div>
    </>
  );
  const inputs = preview?.inputs ?? [];
  const more = inputs.filter((input) => input.place === "more");
  // Optional house rules come first, so that one that has just been saved is in sight.
  const rank = ({ place, house }: Input) => (place === "option" && house ? 0 : 1);
  const main = inputs.filter((input) => input.place !== "more").sort((a, b) => rank(a) - rank(b));
  return (
    <Dialog
      look="full"
      over={sheets.find((sheet) => sheet.id === opening.actor)?.name}
      title={preview?.title ?? listed?.title ?? "Move"}
      footer={footer}
    >
      <div class={classes("move", !main.length && "plain")}>
        {starts.length > 1 && (
          <fieldset class="instead" aria-label="Which move">
            {starts.map((start) => (
              <Chip
                key={start.move}
                choice={plainChoice(game?.moves.find(({ id }) => id === start.move)?.title ?? "")}
                isChosen={start === opening}
                onClick={() => startMove(starts, start)}
              />
            ))}
          </fieldset>
        )}
        {!isWide && isLongForm(main) && listed?.trigger && <p class="trigger">{listed.trigger}</p>}
        {inputs.length > 0 && (
          <div class="inputs">
            <Inputs inputs={main} move={move} />
            {more.length > 0 && (
              <Fold title="More options" startsOpen={isWide && !main.length}>
                <Inputs inputs={more} move={move} />
              </Fold>
            )}
          </div>
        )}
        {!preview && !problem && <p class="empty slow">Getting it ready…</p>}
        {card && (preview || problem) && <CardById id={card} />}
      </div>
    </Dialog>
  );
}
