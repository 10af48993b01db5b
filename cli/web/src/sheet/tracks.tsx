// Numbers that are drawn: dots, boxes and clocks.
import { act } from "../connection/actions";
import type { Field } from "../protocol";
import { Button } from "../ui/Button";
import { classes, range } from "../ui/helpers";
import { isRepeat } from "../ui/taps";

const filledOf = (field: Field) => (typeof field.value === "number" ? field.value : 0);
const set = (field: Field, value: number) => act("set", { field: field.id, value, was: field.value });

interface Props {
  field: Field;
  /** What to call it, if not by the field's label. */
  name?: string;
  isFixed?: boolean;
}

const LONGEST_TRACK = 24;
const BOXES_IN_A_LONG_TRACK = 10;

export const isLong = (field: Field) => (field.size ?? 0) > LONGEST_TRACK;

/** A long track goes by its full boxes. */
export function inBrief(field: Field): string {
  if (!isLong(field)) return String(filledOf(field));
  return `${Math.floor((filledOf(field) * BOXES_IN_A_LONG_TRACK) / (field.size ?? 1))}/${BOXES_IN_A_LONG_TRACK}`;
}

/** A tap on a box fills up to it, and a tap on the last filled one clears that one. */
export function Track({ field, name = field.label, isFixed }: Props) {
  const filled = filledOf(field);
  const size = Math.max(field.size ?? 0, filled);
  if (size > LONGEST_TRACK) return <LongTrack field={field} name={name} isFixed={isFixed} />;
  const look = classes("track", field.look === "dots" ? "dots" : "boxes");
  const pip = (place: number) => <i key={place} class={classes(place < filled && "filled")} />;
  if (isFixed || !field.control) {
    return (
      <span class={look} role="img" aria-label={`${filled} of ${size}`}>
        {range(size).map(pip)}
      </span>
    );
  }
  return (
    <fieldset class={`${look} live`} aria-label={`${name}, ${filled} of ${size}`}>
      {range(size).map((place) => (
        <button
          key={place}
          type="button"
          aria-label={`${name} ${place + 1}`}
          aria-pressed={place < filled}
          onClick={(event) => isRepeat(event) || set(field, place + 1 === filled ? place : place + 1)}
        >
          {pip(place)}
        </button>
      ))}
    </fieldset>
  );
}

/** Each box holds several marks, and fills from the bottom. */
function LongTrack({ field, name, isFixed }: Props) {
  const filled = filledOf(field);
  const size = field.size ?? 0;
  const perBox = size / BOXES_IN_A_LONG_TRACK;
  const share = (place: number) => Math.min(Math.max(filled / perBox - place, 0), 1);
  const stepper = (by: number, icon: "plus" | "minus", label: string) =>
    !isFixed &&
    field.control && (
      <Button
        look="quiet"
        icon={icon}
        label={`${label} ${name}`}
        isDisabled={filled + by < 0 || filled + by > size}
        onClick={() => set(field, filled + by)}
      />
    );
  return (
    <span class="long-track">
      {stepper(-1, "minus", "Clear a mark of")}
      <span class="track boxes" role="img" aria-label={`${filled} of ${size}`} title={`${filled} of ${size}`}>
        {range(BOXES_IN_A_LONG_TRACK).map((place) => (
          <i key={place} style={{ backgroundSize: `100% ${share(place) * 100}%` }} />
        ))}
      </span>
      {stepper(1, "plus", "Mark")}
    </span>
  );
}

// With more segments than this, the lines between them would fill the face.
const MOST_SEGMENTS = 24;

export function ClockFace({ field }: { field: Field }) {
  const filled = filledOf(field);
  const size = Math.max(field.size ?? 1, 1);
  const point = (part: number) => `${20 * Math.sin(part * 2 * Math.PI)} ${-20 * Math.cos(part * 2 * Math.PI)}`;
  const spokes = size > 1 && size <= MOST_SEGMENTS ? range(size).map((each) => `M0 0L${point(each / size)}`) : [];
  return (
    <svg
      class={classes("clock-face", filled >= size && "full")}
      viewBox="-22 -22 44 44"
      role="img"
      aria-label={`${filled} of ${size}`}
    >
      <circle r="20" class="face" />
      <circle r="10" class="fill" pathLength="1" style={{ strokeDasharray: `${Math.min(filled / size, 1)} 2` }} />
      <path d={spokes.join("")} />
      <circle r="20" class="rim" />
    </svg>
  );
}

export function Clock({ field, name = field.label }: Props) {
  const filled = filledOf(field);
  return (
    <div class="clock">
      {field.control && (
        <Button
          look="quiet"
          icon="minus"
          label={`Clear a segment of ${name}`}
          isDisabled={filled <= 0}
          onClick={() => set(field, filled - 1)}
        />
      )}
      <ClockFace field={field} />
      {field.control && (
        <Button
          look="quiet"
          icon="plus"
          label={`Tick ${name}`}
          isDisabled={field.size !== null && filled >= field.size}
          onClick={() => set(field, filled + 1)}
        />
      )}
    </div>
  );
}

export const Drawn = (props: Props) => (props.field.look === "clock" ? <Clock {...props} /> : <Track {...props} />);
