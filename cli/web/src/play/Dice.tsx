import type { Die, Roll } from "../protocol";
import { classes, figure, grouped } from "../ui/helpers";

// Where the pips of each face stand, on a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function DieFace({ die }: { die: Pick<Die, "face" | "sides" | "dropped"> }) {
  const pips = die.sides === 6 && PIPS[die.face - 1];
  return (
    <span
      class={classes("die", die.dropped && "dropped", !pips && "numbered", die.sides > 6 && `many-sided d${die.sides}`)}
      role="img"
      aria-label={figure(die.face)}
    >
      {pips ? (
        <svg viewBox="0 0 20 20" aria-hidden="true">
          {pips.map((place) => (
            <circle key={place} cx={5 + (place % 3) * 5} cy={5 + Math.floor(place / 3) * 5} r="1.9" />
          ))}
        </svg>
      ) : (
        figure(die.face)
      )}
    </span>
  );
}

/** "9 · Weak hit", but "5 (7–9)" where a rule has moved the result to another range. */
function resultOf({ total, outcome }: Roll): string {
  if (!total || !outcome) return total || outcome;
  return /^[-−\d]/.test(outcome) ? `${total} (${outcome})` : `${total}\u00a0·\u00a0${outcome}`;
}

/** The latest whose result stands. Dice for an amount mean little without the words round them. */
export const latestRoll = (rolls: Roll[]) =>
  rolls.filter((roll) => (roll.total || roll.outcome) && !roll.isPassedOver).at(-1) ?? rolls.at(-1);

/** With `isBrief`, it leaves out what the roll was made with, and the names of its dice. */
export function RollView({ roll, isBrief }: { roll: Roll; isBrief?: boolean }) {
  const opposing = roll.dice.filter((die) => die.opposes);
  const sets = (dice: Die[]) =>
    grouped(dice, (die) => die.name).map(([name, members]) => (
      <span key={name} class={classes("dice", members[0]?.opposes && "opposing")}>
        {members.map((die, place) => (
          <DieFace key={place} die={die} />
        ))}
        {name && !isBrief && !opposing.length && <small>{name}</small>}
      </span>
    ));
  return (
    <span class={`roll tone-${roll.tone}`}>
      {!(isBrief && opposing.length) && sets(roll.dice.filter((die) => !die.opposes))}{" "}
      {opposing.length > 0 && (
        <span class="versus">
          <b>{roll.total}</b> <small>against</small> {sets(opposing)}
        </span>
      )}{" "}
      <span class="roll-words">
        <b class="outcome">{opposing.length ? roll.outcome : resultOf(roll)}</b>{" "}
        {!isBrief && roll.label && <span class="made-with">{roll.label}</span>}{" "}
        {!isBrief && roll.note && <span class="made-with rerolled">{roll.note}</span>}
      </span>
    </span>
  );
}
