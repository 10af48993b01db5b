import { useState } from "preact/hooks";
import { openCard } from "../move/Card";
import type { Line, Waiting } from "../protocol";
import { Action, Button } from "../ui/Button";
import { latestRoll } from "./Dice";
import { Question } from "./Question";
import { Questions } from "./Questions";
import { RulingButtons } from "./Ruling";
import { Story } from "./Story";

// The rest are folded away, so that the question stays in sight on a phone.
const LATEST_LINES = 3;

/** While a sheet is being made, its changes are noise: only the words that lead up to this step matter. */
function latestLines({ lines, isCreation }: Waiting): Line[] {
  if (!isCreation && lines.length <= LATEST_LINES + 1) return lines;
  if (!isCreation) return lines.filter(({ roll }) => !roll?.isPassedOver).slice(-LATEST_LINES);
  const start = lines.map(({ style }) => style === "pick" || style === "change").lastIndexOf(true) + 1;
  return lines.slice(start).filter(({ style }) => style === "prose");
}

/** What has happened so far, and then the question, or who it waits for. */
export function WaitingMove({ waiting }: { waiting: Waiting }) {
  const { id, input, following, progress, card, forYou } = waiting;
  const [standsIn, setStandsIn] = useState(false);
  const [isSure, setSure] = useState(false);
  const [isWhole, setWhole] = useState(false);
  const lines = isWhole ? waiting.lines : latestLines(waiting);
  const isCut = lines.length < waiting.lines.length;
  // The latest roll stays in sight, even if its line is folded away.
  const latest = latestRoll(waiting.rolls);
  const isInALine = lines.some(({ roll }) => roll && roll.label === latest?.label && roll.total === latest.total);
  const inSight = latest && !isInALine ? [{ ...latest, isInline: false }] : [];
  // The question of someone who has a seat is theirs, until the GM steps in.
  const isAsked = input && (forYou || standsIn);
  return (
    <div class="waiting">
      {progress && (
        <p class="progress">
          <span class="bar">
            <i style={{ width: `${4 + 96 * progress.share}%` }} />
          </span>
          {progress.text}
        </p>
      )}
      {isCut && (
        <button type="button" class="link earlier" onClick={() => setWhole(true)}>
          Show everything so far
        </button>
      )}
      <Story rolls={isCut ? inSight : waiting.rolls} lines={lines} />
      {waiting.problem && <p class="refusal">{waiting.problem}</p>}
      {!forYou && !waiting.problem && (
        <p class="status" role="status">
          {waiting.status}
        </p>
      )}
      {isAsked &&
        (following.length ? (
          <Questions key={id} id={id} inputs={[input, ...following]} />
        ) : (
          <Question key={id} id={id} input={input} />
        ))}
      <div class="small-buttons">
        {waiting.canGoBack && isAsked && (
          <Action look="quiet" icon="back" method="back" params={{ question: id }}>
            Back
          </Action>
        )}
        {input && !isAsked && <Button onClick={() => setStandsIn(true)}>Answer for them</Button>}
        {card && (
          <Button look="quiet" onClick={() => openCard(card)}>
            The rule
          </Button>
        )}
        {waiting.rulings && <RulingButtons rulings={waiting.rulings} target={{ question: id }} />}
        {waiting.canAbandon &&
          (isSure ? (
            <Action look="danger" method="abandon" params={{ question: id }}>
              Yes, give it up
            </Action>
          ) : (
            <Button look="quiet" onClick={() => setSure(true)}>
              Give up
            </Button>
          ))}
      </div>
    </div>
  );
}
